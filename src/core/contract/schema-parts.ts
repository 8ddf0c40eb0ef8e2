import { groupBy } from "../collections.js";
import { atPointer, fieldOf, isObject, type Json, type JsonObject, mapFields, withoutField } from "../json.js";
import { decoded } from "../words.js";

const CERTAIN = ["allOf"];
const POSSIBLE = ["allOf", "anyOf", "oneOf", "then", "else"];
/** Where two parts both have one of these, `flattened` loses nothing by merging them. */
const MERGES = /^(type|properties|required|title|description|examples|default|\$comment)$/;

function reached(schema: Json | undefined, root: JsonObject, keywords: string[], seen: Set<Json>): JsonObject[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const { $ref } = schema;
  const target = typeof $ref === "string" && $ref.startsWith("#") ? atPointer(root, decoded($ref)) : [];
  const others = [target, ...keywords.map((keyword) => schema[keyword])].flat();
  return [schema, ...others.flatMap((other) => reached(other, root, keywords, seen))];
}

/** Every schema that may describe one value: itself, and those that it reaches by a local `$ref` or a combiner. */
export function partsOf(schema: Json | undefined, root: JsonObject): JsonObject[] {
  return reached(schema, root, POSSIBLE, new Set());
}

/** The parts that hold whichever branch of a choice is taken. */
export function certainPartsOf(schema: Json | undefined, root: JsonObject): JsonObject[] {
  return reached(schema, root, CERTAIN, new Set());
}

export function schemasOfField(parts: JsonObject[], name: string): Json[] {
  return parts.flatMap((part) => fieldOf(part.properties, name) ?? part.additionalProperties ?? []);
}

export function schemasOfItems(parts: JsonObject[]): Json[] {
  return parts.flatMap(({ items = [], prefixItems = [] }) => [items, prefixItems].flat());
}

/** Each once, or a schema with two ways back to itself would double them at every level. */
function partsOfAll(schemas: Json[], root: JsonObject): JsonObject[] {
  const seen = new Set<Json>();
  return schemas.flatMap((schema) => reached(schema, root, POSSIBLE, seen));
}

export function partsOfField(parts: JsonObject[], name: string, root: JsonObject): JsonObject[] {
  return partsOfAll(schemasOfField(parts, name), root);
}

export function partsOfItems(parts: JsonObject[], root: JsonObject): JsonObject[] {
  return partsOfAll(schemasOfItems(parts), root);
}

export function declaredFields(parts: JsonObject[]): string[] {
  return [...new Set(parts.flatMap(({ properties }) => (isObject(properties) ? Object.keys(properties) : [])))];
}

export function declaredTypes(parts: JsonObject[]): Set<Json> {
  return new Set(parts.flatMap(({ type }) => type ?? []));
}

export function requiredFields(parts: JsonObject[]): string[] {
  const names = parts.flatMap(({ required }) => (Array.isArray(required) ? required : []));
  return [...new Set(names.filter((name) => typeof name === "string"))];
}

/** The same schema, with the type, fields and `required` that it has by `$ref` or `allOf` at its top, for a reader that looks only there. */
export function flattened(schema: JsonObject): JsonObject {
  const parts = certainPartsOf(schema, schema);
  if (parts.length === 1) return schema;
  const entries = parts.flatMap((part) => Object.entries(withoutField(part, "$ref", "allOf")));
  const strict = entries.map(([key]) => key).filter((key) => !MERGES.test(key));
  const lossless = new Set(strict).size === strict.length && !JSON.stringify(schema).includes('"#/allOf/');
  const fields = groupBy(
    parts.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : [])),
    ([name]) => name,
  );
  const properties = [...fields].map(([name, all]) => {
    const schemas = all.map(([, field]) => field);
    return [name, schemas.length === 1 ? schemas[0] : { allOf: schemas }];
  });
  const [type] = parts.flatMap((part) => (part.type === undefined ? [] : [part.type]));
  const required = requiredFields(parts);
  return {
    ...(lossless ? Object.fromEntries(entries.reverse()) : schema),
    ...(type && { type }),
    ...(fields.size > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
  };
}

/** A schema's references start from its own top. These are for a place at `base` inside another document. */
export function rebased(value: Json, base: string): Json {
  if (Array.isArray(value)) return value.map((item) => rebased(item, base));
  if (!isObject(value)) return value;
  return mapFields(value, (field, name) =>
    name === "$ref" && typeof field === "string" && /^#(\/|$)/.test(field)
      ? base + field.slice(1)
      : rebased(field, base),
  );
}
