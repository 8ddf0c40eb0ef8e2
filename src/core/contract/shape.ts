// What one generated value has to satisfy, once a branch of every choice is taken.
import { atPointer, fieldOf, isObject, type Json, type JsonObject, sameJson } from "../json.js";
import { matchesPattern } from "./pattern/matcher.js";

/** No value fits here, or none within the limits. */
export class NoValue extends Error {}

const MAX_PARTS = 500;
const TYPE_BY_KEYWORD: [RegExp, string][] = [
  [/[pP]roperties$|^required$/, "object"],
  [/[iI]tems$|^contains$/, "array"],
  [/imum$|^multipleOf$/, "number"],
];

export class Shape {
  readonly parts: JsonObject[] = [];
  readonly refs: string[] = [];
  /** The branches of a `oneOf` that were not taken, and so must not match. */
  readonly rivals: Json[] = [];

  constructor(schemas: Json[], root: JsonObject, choose: (branches: Json[]) => Json) {
    const queue = new Set(schemas);
    for (const part of queue) {
      if (part === false) this.parts.push({ enum: [] });
      if (this.parts.length > MAX_PARTS) break;
      if (!isObject(part)) continue;
      this.parts.push(part);
      const { $ref, allOf, anyOf, oneOf } = part;
      if (typeof $ref === "string") {
        this.refs.push($ref);
        queue.add(atPointer(root, decodeURIComponent($ref)) ?? true);
      }
      for (const inner of [allOf ?? []].flat()) queue.add(inner);
      if (Array.isArray(anyOf)) queue.add(choose(anyOf));
      if (Array.isArray(oneOf)) {
        const taken = choose(oneOf);
        queue.add(taken);
        this.rivals.push(...oneOf.filter((branch) => branch !== taken));
      }
      if (part.if !== undefined) queue.add(choose([{ allOf: [part.if, part.then ?? true] }, part.else ?? true]));
    }
  }

  all(keyword: string): Json[] {
    return this.parts.flatMap((part) => (part[keyword] === undefined ? [] : [part[keyword]]));
  }

  least(keyword: string, otherwise: number): number {
    const bounds = this.all(keyword).map(Number);
    return bounds.length > 0 ? Math.max(...bounds) : otherwise;
  }

  most(keyword: string): number {
    return Math.min(...this.all(keyword).map(Number));
  }

  /** The only values allowed, where the schema lists them. */
  get choices(): Json[] | undefined {
    const [first, ...others] = [...this.all("const").map((value) => [value]), ...this.all("enum")] as Json[][];
    return others.length === 0
      ? first
      : first?.filter((value) => others.every((list) => list.some((other) => sameJson(value, other))));
  }

  /** The types allowed, with `null` last. Empty where the schema gives no hint. */
  get types(): string[] {
    const lists = this.all("type").map((type) => [type].flat().map(String));
    const allows = (list: string[], type: string): boolean =>
      list.includes(type) || (type === "integer" && list.includes("number"));
    const common = [...new Set(lists.flat())].filter((type) => lists.every((list) => allows(list, type)));
    if (lists.length > 0) return common.sort((a, b) => Number(a === "null") - Number(b === "null"));
    const keywords = this.parts.flatMap(Object.keys);
    return TYPE_BY_KEYWORD.filter(([hint]) => keywords.some((key) => hint.test(key))).map(([, type]) => type);
  }

  get impossible(): boolean {
    return this.choices?.length === 0 || (this.all("type").length > 0 && this.types.length === 0);
  }

  field(name: string): Json[] {
    return this.parts.flatMap(({ properties, patternProperties, additionalProperties = true }) => {
      const patterned = Object.entries(isObject(patternProperties) ? patternProperties : {})
        .filter(([pattern]) => matchesPattern(pattern, name))
        .map(([, schema]) => schema);
      const own = [fieldOf(properties, name) ?? [], patterned].flat();
      return own.length > 0 ? own : [additionalProperties];
    });
  }

  item(index: number): Json[] {
    return this.parts.flatMap(({ items = true, prefixItems, additionalItems = true, contains, minContains = 1 }) => {
      const [first, rest] = Array.isArray(items) ? [items, additionalItems] : [[prefixItems ?? []].flat(), items];
      return [first[index] ?? rest, contains !== undefined && index < Number(minContains) ? contains : true];
    });
  }
}
