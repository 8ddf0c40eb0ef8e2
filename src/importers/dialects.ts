// The ways in which real definitions depart from JSON Schema.
import { asText, fieldOf, isObject, type Json, type JsonObject } from "../core/json.js";
import { listOf, objectOf } from "./definition.js";
import { mapSubschemas } from "./subschemas.js";

/** BFCL writes the types of Python, Java and JavaScript, and Swagger has `file`. */
const TYPE_NAMES: Record<string, string[]> = {
  object: ["dict", "hashmap", "hashtable", "map"],
  array: ["tuple", "list", "arraylist", "set", "queue", "stack"],
  string: ["str", "char", "file"],
  number: ["float", "double"],
  integer: ["int", "long", "short", "byte", "bigint"],
  boolean: ["bool"],
  null: ["none"],
};

function typeName(type: Json): Json {
  const word = asText(type).toLowerCase();
  return Object.entries(TYPE_NAMES).find(([name, others]) => name === word || others.includes(word))?.[0] ?? type;
}

/** A schema in standard spelling. One that is standard already comes back the same. */
export function standardSchema(source: JsonObject): JsonObject {
  const schema = mapSubschemas(source, standardSchema);
  if (schema.type !== undefined) {
    const types = [...new Set([schema.type].flat().map(typeName))];
    if (types.includes("any") || types.includes("")) delete schema.type;
    else schema.type = Array.isArray(schema.type) ? types : (types[0] as Json);
  }
  if (typeof schema.required === "boolean" || schema.required === null) delete schema.required;
  const marked = Object.entries(objectOf(source.properties)).filter(([, field]) => fieldOf(field, "required") === true);
  const required = new Set([...listOf(schema.required), ...marked.map(([name]) => name)]);
  if (required.size > 0) schema.required = [...required];

  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (schema[flag] === true && schema[bound] !== undefined) {
      schema[flag] = schema[bound];
      delete schema[bound];
    } else if (typeof schema[flag] === "boolean") delete schema[flag];
  }
  if (isObject(schema.examples)) delete schema.examples;
  if (Array.isArray(schema.enum)) schema.enum = [...new Set(schema.enum)];

  const { nullable, "x-nullable": swaggerNullable, ...plain } = schema;
  return nullable === true || swaggerNullable === true ? orNull(plain) : plain;
}

function orNull(schema: JsonObject): JsonObject {
  if (["$ref", "allOf", "anyOf", "oneOf"].some((key) => key in schema)) return { anyOf: [schema, { type: "null" }] };
  const widened = { ...schema };
  if (schema.type !== undefined) widened.type = [...new Set([schema.type, "null"].flat())];
  if (Array.isArray(schema.enum)) widened.enum = [...new Set([...schema.enum, null])];
  return widened;
}
