import { placeOf, type Route } from "../../core/contract/route.js";
import type { Contract } from "../../core/contract/schema.js";
import { declaredFields, partsOf } from "../../core/contract/schema-parts.js";
import { fieldOf, isObject, type Json, type JsonObject, mapFields, withoutField } from "../../core/json.js";
import { statusText } from "../../core/replies.js";

const ERROR = { $ref: "#/components/schemas/Error" };
const ERROR_SCHEMA = {
  type: "object",
  required: ["status", "code", "message"],
  properties: { status: { const: "error" }, code: { type: "integer" }, message: { type: "string" } },
};

/** OpenAPI 3 has no word for `tab`. */
const STYLES: Record<string, JsonObject> = {
  comma: { explode: false },
  space: { style: "spaceDelimited", explode: false },
  pipe: { style: "pipeDelimited", explode: false },
  label: { style: "label" },
  matrix: { style: "matrix" },
};

/** OpenAPI 3.1: each tool at its own route, or else at `POST /tools/NAME`. */
export function openApiDocument(contracts: Contract[], baseUrl: string): JsonObject {
  const paths: Record<string, JsonObject> = {};
  const schemas: JsonObject = { Error: ERROR_SCHEMA };

  for (const [index, contract] of contracts.entries()) {
    // A schema's references start from its own top, which now lies inside this document.
    const embed = (schema: JsonObject, role: string): JsonObject => {
      const key = `${/^[\w.-]+$/.test(contract.tool_name) ? contract.tool_name : `tool${index}`}.${role}`;
      const moved = rebased(withoutField(schema, "$id", "$schema"), `#/components/schemas/${key}`) as JsonObject;
      if (JSON.stringify(schema).includes('"$ref":"#')) schemas[key] = moved;
      return moved;
    };
    const route: Route = contract.http ?? { method: "POST", path: `/tools/${encodeURIComponent(contract.tool_name)}` };
    const output = contract.output_schema ? embed(contract.output_schema, "output") : {};
    const operation = {
      operationId: contract.tool_name,
      ...(contract.description && { description: contract.description }),
      ...(contract.service && { tags: [contract.service] }),
      ...inputsOf(route, contract.input_schema, embed(contract.input_schema, "input")),
      responses: responsesOf(contract, route.status ?? 200, output),
    };
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Tools", version: "1.0.0" },
    servers: [{ url: baseUrl }],
    paths,
    components: { schemas },
  };
}

function rebased(value: Json, base: string): Json {
  if (Array.isArray(value)) return value.map((item) => rebased(item, base));
  if (!isObject(value)) return value;
  return mapFields(value, (field, name) =>
    name === "$ref" && typeof field === "string" && /^#(\/|$)/.test(field)
      ? base + field.slice(1)
      : rebased(field, base),
  );
}

function inputsOf(route: Route, original: JsonObject, schema: JsonObject): JsonObject {
  const required = [schema.required ?? []].flat();
  const names = declaredFields(partsOf(original, original));
  const outside = names.filter((name) => placeOf(route, name) !== "body");
  const schemaOf = (name: string): Json => fieldOf(schema.properties, name) ?? {};
  const parameters = outside.map((name) => {
    const place = placeOf(route, name);
    return {
      name,
      in: place,
      required: place === "path" || required.includes(name),
      schema: schemaOf(name),
      ...STYLES[String(fieldOf(route.styles, name))],
    };
  });

  const fields = {
    ...schema,
    ...(isObject(schema.properties) && { properties: withoutField(schema.properties, ...outside) }),
    ...(schema.required && { required: required.filter((name) => !outside.includes(name as string)) }),
  };
  const hasBody = names.length > outside.length || (names.length === 0 && placeOf(route, "") === "body");
  const mediaType = route.form ? "application/x-www-form-urlencoded" : "application/json";
  const requestBody = {
    required: required.some((name) => !outside.includes(name as string)),
    content: { [mediaType]: { schema: route.body === undefined ? fields : schemaOf(route.body) } },
  };
  return { ...(parameters.length > 0 && { parameters }), ...(hasBody && { requestBody }) };
}

function responsesOf({ faults = [] }: Contract, success: number, output: JsonObject): JsonObject {
  const json = (schema: Json): JsonObject => ({ "application/json": { schema } });
  return {
    [success]: { description: "Success", ...(success !== 204 && { content: json(output) }) },
    422: {
      description: "The arguments do not fit the schema",
      content: { "application/problem+json": { schema: {} } },
    },
    ...Object.fromEntries(
      faults.map(({ code, description = statusText(code) }) => [code, { description, content: json(ERROR) }]),
    ),
  };
}
