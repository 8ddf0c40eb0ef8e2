import { isObject, type JsonObject, mapFields, withoutField } from "../json.js";
import { SENT_BODY } from "./route.js";
import { flattened } from "./schema-parts.js";

/** The same schema as MCP and the model APIs insist on it: `type: object` at the top, and each property a mapping. */
export function advertised(given: JsonObject): JsonObject {
  const schema = flattened(given);
  const properties = isObject(schema.properties) ? schema.properties : {};
  return {
    ...schema,
    ...(isObject(schema.dependentRequired) && { dependentRequired: withoutField(schema.dependentRequired, SENT_BODY) }),
    type: "object",
    properties: mapFields(properties, (field) => (field === true ? {} : field === false ? { not: {} } : field)),
  };
}
