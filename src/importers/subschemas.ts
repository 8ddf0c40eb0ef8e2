import { isObject, type Json, type JsonObject, mapFields } from "../core/json.js";

const HOLD_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
]);
const NAME_SCHEMAS = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);

/** Maps the schemas right inside this one, and not the data (`default`, `enum`) that may look like one. */
export function mapSubschemas(schema: JsonObject, map: (inner: JsonObject) => Json): JsonObject {
  const visit = (value: Json): Json => (Array.isArray(value) ? value.map(visit) : isObject(value) ? map(value) : value);
  return mapFields(schema, (value, key) => {
    if (HOLD_SCHEMAS.has(key)) return visit(value);
    return NAME_SCHEMAS.has(key) && isObject(value) ? mapFields(value, visit) : value;
  });
}
