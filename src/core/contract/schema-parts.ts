import { atPointer, fieldOf, isObject, type Json, type JsonObject } from "../json.js";

/** Every schema that may describe one value: itself, and those that it reaches by a local `$ref` or a combiner. */
export function partsOf(schema: Json | undefined, root: JsonObject, seen: Set<Json> = new Set()): JsonObject[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const { $ref, allOf, anyOf, oneOf } = schema;
  const target = typeof $ref === "string" && $ref.startsWith("#") ? atPointer(root, decodeURIComponent($ref)) : [];
  const others = [target, allOf, anyOf, oneOf, schema.then, schema.else].flat();
  return [schema, ...others.flatMap((other) => partsOf(other, root, seen))];
}

export function partsOfField(parts: JsonObject[], name: string, root: JsonObject): JsonObject[] {
  return parts.flatMap((part) => partsOf(fieldOf(part.properties, name) ?? part.additionalProperties, root));
}

export function partsOfItems(parts: JsonObject[], root: JsonObject): JsonObject[] {
  return parts.flatMap((part) => [part.items, part.prefixItems].flat().flatMap((item) => partsOf(item, root)));
}

export function declaredFields(parts: JsonObject[]): string[] {
  return [...new Set(parts.flatMap(({ properties }) => (isObject(properties) ? Object.keys(properties) : [])))];
}

export function declaredTypes(parts: JsonObject[]): Set<Json> {
  return new Set(parts.flatMap(({ type }) => type ?? []));
}
