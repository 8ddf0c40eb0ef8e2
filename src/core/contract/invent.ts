// One try at a value for a schema. Recordings depend on every choice made here.
import { chance, keyed, pick, type Random } from "../draws.js";
import { canonical, fieldOf, isObject, type Json, type JsonObject, pointerTo } from "../json.js";
import { plausibleFlag } from "./plausible.js";
import { MAX_GENERATED_CHARS, numberFor, textFor } from "./scalars.js";
import { declaredFields, partsOf } from "./schema-parts.js";
import { NoValue, Shape } from "./shape.js";

const MAX_DEPTH = 40;
const MAX_VALUES = 10_000;
const TOO_LARGE = `it is too large: the limits are ${MAX_VALUES} values and ${MAX_GENERATED_CHARS} characters`;
/** Past these, only what the schema demands is added. */
const RICH_DEPTH = 6;
const RICH_VALUES = 500;
const UNIQUE_TRIES = 30;

export interface Commission {
  root: JsonObject;
  digest: string;
  asked: JsonObject;
  clockMs: number;
  revision: number;
  /** How often the value at each pointer was found invalid. Each time it is drawn anew, and more plainly. */
  misses: Map<string, number>;
  /** The values that all tries together may still make, so that a hopeless schema is given up quickly. */
  workLeft: number;
}

interface SchemaPlace {
  pointer: string;
  field: string;
  depth: number;
  refs: string[];
  /** Its own and those of all that hold it. */
  misses: number;
  optional: boolean;
  /** It has to differ from its neighbours, which matters more than looking real. */
  wide: boolean;
}

export class Invention {
  private values = 0;
  private chars = 0;

  constructor(private readonly commission: Commission) {}

  whole(): Json {
    const place = { pointer: "", field: "", depth: 0, refs: [], misses: 0, optional: false, wide: false };
    return this.value([this.commission.root], place);
  }

  private value(schemas: Json[], at: SchemaPlace): Json {
    const { root, digest, clockMs } = this.commission;
    const full = ++this.values > MAX_VALUES || this.chars > MAX_GENERATED_CHARS;
    if (--this.commission.workLeft < 0 || full) throw new NoValue(TOO_LARGE);
    if (at.depth > MAX_DEPTH) throw new NoValue(`it is nested over ${MAX_DEPTH} deep`);
    const misses = at.misses + (this.commission.misses.get(at.pointer) ?? 0);
    let draws = 0;
    const random: Random = () => chance(keyed(digest, at.pointer, misses, draws++));
    const shape = new Shape(schemas, root, (branches) => pick(random, preferred(branches, at, misses)));
    if (shape.impossible) throw new NoValue("its schema allows no value");
    if (at.optional && shape.refs.some((ref) => at.refs.includes(ref))) throw new NoValue("it holds itself");
    const place = { ...at, misses, refs: [...at.refs, ...shape.refs] };

    const { types, choices } = shape;
    const type = (misses > 2 ? pick(random, types) : types[0]) ?? (at.depth === 0 ? "object" : "string");
    const given = misses === 0 && !at.wide ? this.given(shape, place, random) : undefined;
    if (given !== undefined) return this.counted(given);
    if (choices) return this.counted(pick(random, preferred(choices, at, misses)) ?? null);
    if (type === "object") return this.object(shape, place, random);
    if (type === "array") return this.list(shape, place);
    if (type === "boolean") return misses > 0 ? random() < 0.5 : plausibleFlag(at.field);
    const wide = at.wide || misses > 3;
    if (type === "string") return this.counted(textFor(shape, at.field, random, clockMs, wide));
    return type === "null" ? null : numberFor(shape, type === "integer", at.field, random, wide);
  }

  private counted(value: Json): Json {
    this.chars += JSON.stringify(value).length;
    return value;
  }

  /** A reply repeats what was asked for (`order_id` in, the same `order_id` out), or else the schema's example. */
  private given(shape: Shape, { depth, field, pointer }: SchemaPlace, random: Random): Json | undefined {
    const asked = depth === 1 && field !== "" ? fieldOf(this.commission.asked, field) : undefined;
    if (asked !== undefined && JSON.stringify(asked).length < MAX_GENERATED_CHARS / 10) return asked;
    // Were every item of a list the example, they would all be the same.
    if (/\/[1-9]\d*(\/|$)/.test(pointer)) return undefined;
    return pick(random, [...shape.all("examples").flat(), ...shape.all("example")]);
  }

  private inner(
    schemas: Json[],
    outer: SchemaPlace,
    step: string | number,
    changes: Partial<SchemaPlace>,
  ): Json | undefined {
    const field = typeof step === "string" ? step : outer.field;
    const place = { ...outer, pointer: pointerTo(outer.pointer, step), field, depth: outer.depth + 1, ...changes };
    const { values, chars } = this;
    try {
      return this.value(schemas, place);
    } catch (error) {
      if (!place.optional || !(error instanceof NoValue)) throw error;
      [this.values, this.chars] = [values + 1, chars];
      return undefined;
    }
  }

  private isRich({ depth }: SchemaPlace): boolean {
    return depth === 0 || (depth < RICH_DEPTH && this.values < RICH_VALUES);
  }

  private object(shape: Shape, place: SchemaPlace, random: Random): JsonObject {
    const required = new Set(shape.all("required").flat().map(String));
    const declared = declaredFields(shape.parts);
    const [least, most] = [shape.least("minProperties", 0), shape.most("maxProperties")];
    if (least > MAX_VALUES) throw new NoValue(TOO_LARGE);
    const fields = new Map<string, Json>();
    const add = (name: string, optional: boolean): void => {
      const value = fields.has(name) ? undefined : this.inner(shape.field(name), place, name, { optional });
      if (value !== undefined) fields.set(name, value);
    };
    const share = place.misses < 2 ? 1 : place.misses % 3 === 0 ? 0 : 0.5;
    for (const name of new Set([...declared, ...required])) {
      const hopeless = (this.commission.misses.get(pointerTo(place.pointer, name)) ?? 0) > 4;
      const wanted = this.isRich(place) && !hopeless && fields.size + required.size < most && random() < share;
      if (required.has(name) || (wanted && !this.isWriteOnly(shape.field(name)))) add(name, !required.has(name));
    }
    for (const rules of [...shape.all("dependentRequired"), ...shape.all("dependencies")]) {
      for (const name of fields.keys()) {
        const others = fieldOf(rules, name);
        if (Array.isArray(others)) for (const other of others) add(String(other), false);
      }
    }
    for (const name of declared) if (fields.size < least) add(name, true);

    const patterns = shape.all("patternProperties").filter(isObject).flatMap(Object.keys);
    const isMap = declared.length === 0 && (patterns.length > 0 || shape.all("additionalProperties").some(isObject));
    const size = Math.min(most, Math.max(least, isMap && this.isRich(place) && share > 0 ? 2 : 0));
    const keys = [
      { type: "string" },
      ...patterns.slice(0, 1).map((pattern) => ({ pattern })),
      ...shape.all("propertyNames"),
    ];
    for (let at = 0; fields.size < size && at < size + UNIQUE_TRIES; at++) {
      add(String(this.inner(keys, place, at, { field: "key", optional: false })), fields.size >= least);
    }
    if (place.misses > 3) this.spoilRivals(shape, fields);
    return Object.fromEntries(fields);
  }

  private isWriteOnly(schemas: Json[]): boolean {
    const { root, revision } = this.commission;
    const parts = revision < 2 ? schemas : schemas.flatMap((schema) => partsOf(schema, root));
    return parts.some((part) => fieldOf(part, "writeOnly") === true);
  }

  /** Open objects match one another's schemas. A null in a field that only the rival declares makes it fail. */
  private spoilRivals(shape: Shape, fields: Map<string, Json>): void {
    const own = declaredFields(shape.parts);
    for (const rival of shape.rivals) {
      const name = declaredFields(partsOf(rival, this.commission.root)).find((field) => !own.includes(field));
      if (name !== undefined && !shape.field(name).includes(false)) fields.set(name, null);
    }
  }

  private list(shape: Shape, place: SchemaPlace): Json[] {
    const least = Math.max(shape.least("minItems", 0), shape.all("contains").length && shape.least("minContains", 1));
    if (least > MAX_VALUES) throw new NoValue(TOO_LARGE);
    const tuple = [...shape.all("prefixItems"), ...shape.all("items")].find(Array.isArray)?.length;
    // An empty list is valid, but tells an agent nothing.
    const usual = this.isRich(place) && place.misses < 6 && !/^errors$/i.test(place.field) ? (tuple ?? 2) : 0;
    const length = Math.min(shape.most("maxItems"), Math.max(least, usual));
    const unique = shape.all("uniqueItems").includes(true);
    const items: Json[] = [];
    const seen = new Set<string>();
    for (let tries = 0; items.length < length && tries < UNIQUE_TRIES + length; ) {
      const changes = { optional: items.length >= least, misses: place.misses + tries, wide: place.wide || tries > 3 };
      const item = this.inner(shape.item(items.length), place, items.length, changes);
      if (item === undefined) break;
      if (unique && seen.size === seen.add(canonical(item)).size) tries++;
      else items.push(item);
    }
    return items;
  }
}

/** Something rather than null at first; once deep, a branch that ends the nesting. */
function preferred(branches: Json[], { depth }: SchemaPlace, misses: number): Json[] {
  const isNull = (branch: Json): boolean => branch === null || fieldOf(branch, "type") === "null";
  const ends = (branch: Json): boolean => !JSON.stringify(branch).includes('"$ref"');
  const best = depth >= RICH_DEPTH ? branches.filter(ends) : branches.filter((branch) => misses > 2 || !isNull(branch));
  return best.length > 0 ? best : branches;
}
