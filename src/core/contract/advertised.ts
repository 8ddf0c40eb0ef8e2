import { isObject, type JsonObject, mapFields } from "../json.js";

/** The same schema as MCP and the model APIs insist on it: `type: object` at the top, and each property a mapping. */
export function advertised(schema: JsonObject): JsonObject {
  const properties = isObject(schema.properties) ? schema.properties : {};
  return {
    ...schema,
    type: "object",
    properties: mapFields(properties, (field) => (field === true ? {} : field === false ? { not: {} } : field)),
  };
}
