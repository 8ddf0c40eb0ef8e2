import { orUndefined } from "../../core/errors.js";
import { atPointer, isObject, type Json, type JsonObject, withoutField } from "../../core/json.js";
import { objectOf, Unservable } from "../definition.js";
import { mapSubschemas } from "../subschemas.js";

// Deeper than this a schema is hard to read, and a long chain of references would pass the limit on nesting.
const MAX_INLINE_DEPTH = 12;
// In some APIs every schema reaches every other, which no validator can compile and no person can read.
const MAX_SCHEMAS = 100;
export const LEFT_OPEN = `only the nearest ${MAX_SCHEMAS} named schemas are kept, and the rest accept any content`;

function targetOf(ref: string, document: JsonObject): Json {
  if (!ref.startsWith("#")) throw new Unservable(`it refers to ${ref}, and nothing is fetched. Bundle the document`);
  const pointer = ref.replace(/(%[\da-f]{2})+/gi, (escaped) =>
    Buffer.from(escaped.replaceAll("%", ""), "hex").toString(),
  );
  const target = pointer.startsWith("#/") ? atPointer(document, pointer) : undefined;
  if (target === undefined) throw new Unservable(`it refers to ${ref}, which is not in the document`);
  if (!isObject(target) || target.$recursiveAnchor !== true) return target;
  // Draft 2019-09's way for a schema to hold itself, which OpenAI's document uses.
  const text = JSON.stringify(withoutField(target, "$recursiveAnchor"));
  return JSON.parse(text.replaceAll('"$recursiveRef":"#"', () => `"$ref":${JSON.stringify(ref)}`));
}

/** The object itself, or the one that its `$ref` leads to. */
export function follow(value: Json | undefined, document: JsonObject): JsonObject {
  const seen = new Set<string>();
  let object = objectOf(value);
  while (typeof object.$ref === "string") {
    const { $ref, ...beside } = object;
    if (seen.has($ref)) throw new Unservable(`${$ref} refers only to itself`);
    seen.add($ref);
    object = { ...objectOf(targetOf($ref, document)), ...beside };
  }
  return object;
}

/** What is only a remark may be missing, and the operation still be served. */
export function localPart(value: Json | undefined, document: JsonObject): JsonObject {
  return orUndefined(() => follow(value, document)) ?? {};
}

/** Of a media type, a header or a parameter. GitHub puts a reference to an example where its value belongs. */
export function examplesOf({ example, examples }: JsonObject, document: JsonObject): Json[] {
  const named = Object.values(objectOf(examples)).map((one) => {
    const { value } = localPart(one, document);
    return isObject(value) && "$ref" in value ? (localPart(value, document).value ?? value) : value;
  });
  return [example, ...named].filter((value) => value !== undefined);
}

/** How often each reference is used by the schema and by those that it reaches, nearest first. */
function countUses(schema: JsonObject, document: JsonObject): Map<string, number> {
  const uses = new Map<string, number>();
  const count = (part: JsonObject): Json => {
    const { $ref } = part;
    if (typeof $ref === "string" && (uses.has($ref) || uses.size < MAX_SCHEMAS))
      uses.set($ref, (uses.get($ref) ?? 0) + 1);
    return mapSubschemas(part, count);
  };
  count(schema);
  for (const ref of uses.keys()) count(objectOf(targetOf(ref, document)));
  return uses;
}

/** The schema with no need of its document. What it uses once is written in place; what is shared or circular goes to `$defs`. */
export function standalone(schema: JsonObject, document: JsonObject): JsonObject {
  const uses = countUses(schema, document);
  const names = new Map<string, string>();
  const taken = new Set<string>();
  const nameOf = (ref: string): string => {
    const base = ref.slice(ref.lastIndexOf("/") + 1).replace(/[^\w.-]/g, "_") || "schema";
    const name = names.get(ref) ?? (taken.has(base) ? `${base}_${taken.size}` : base);
    names.set(ref, name);
    taken.add(name);
    return name;
  };
  const copy = (part: Json, depth: number): Json => {
    if (!isObject(part)) return part;
    const { $ref, $id, $schema, $defs, definitions, ...own } = part;
    const copied = mapSubschemas(own, (inner) => copy(inner, depth + 1));
    if (typeof $ref !== "string") return copied;
    if (!uses.has($ref)) {
      const kept = Object.entries(follow(part, document)).filter(([key]) => /^(type|nullable|\w+Only)$/.test(key));
      return { ...Object.fromEntries(kept), $comment: LEFT_OPEN, ...copied };
    }
    if (uses.get($ref) !== 1 || depth > MAX_INLINE_DEPTH) return { $ref: `#/$defs/${nameOf($ref)}`, ...copied };
    const target = copy(targetOf($ref, document), depth + 1);
    const onlyRemarks = Object.keys(copied).every((key) =>
      /^(description|title|default|examples?|\w+Only|x-.*)$/.test(key),
    );
    return isObject(target) && onlyRemarks ? { ...target, ...copied } : { allOf: [target, copied] };
  };
  const root = objectOf(copy(schema, 0));
  const shared: [string, Json][] = [];
  for (const [ref, name] of names) shared.push([name, copy(targetOf(ref, document), 0)]);
  return shared.length > 0 ? { ...root, $defs: Object.fromEntries(shared) } : root;
}
