import { isObject, type Json, type JsonObject, pointerTo } from "../json.js";
import { declaredFields, partsOf, partsOfField, partsOfItems } from "./schema-parts.js";

/** Splits a real service's output into what its schema declares and the pointers of the rest, each shape once. */
export function withoutUnknownFields(output: Json, schema: JsonObject): { known: Json; unknown: string[] } {
  const unknown = new Map<string, string>();

  const keep = (value: Json, parts: JsonObject[], pointer: string, shape: string): Json => {
    if (parts.length === 0) return value;
    if (Array.isArray(value)) {
      const items = partsOfItems(parts, schema);
      return value.map((item, index) => keep(item, items, pointerTo(pointer, index), `${shape}/*`));
    }
    if (!isObject(value)) return value;
    const declared = declaredFields(parts);
    const open = declared.length === 0 || parts.some((part) => part.additionalProperties || part.patternProperties);
    const fields = Object.entries(value).flatMap(([name, field]) => {
      const [at, fieldShape] = [pointerTo(pointer, name), pointerTo(shape, name)];
      if (open || declared.includes(name))
        return [[name, keep(field, partsOfField(parts, name, schema), at, fieldShape)]];
      if (!unknown.has(fieldShape)) unknown.set(fieldShape, at);
      return [];
    });
    return Object.fromEntries(fields);
  };

  return { known: keep(output, partsOf(schema, schema), "", ""), unknown: [...unknown.values()] };
}
