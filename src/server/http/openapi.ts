import { tabulate } from "../../core/collections.js";
import { compileErrorFormat } from "../../core/contract/error-format.js";
import { mediaTypeOf, placeOf, type Route, SENT_BODY } from "../../core/contract/route.js";
import type { Contract } from "../../core/contract/schema.js";
import {
  declaredFields,
  declaredTypes,
  flattened,
  partsOf,
  partsOfField,
  rebased,
  requiredFields,
} from "../../core/contract/schema-parts.js";
import { orUndefined } from "../../core/errors.js";
import { asText, fieldOf, isObject, type Json, type JsonObject, mapFields, withoutField } from "../../core/json.js";
import { BODILESS, statusText } from "../../core/replies.js";

const JSON_TYPE = "application/json";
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
  deep: { style: "deepObject", explode: true },
};

/** OpenAPI 3.1: each tool at its own route, or else at `POST /tools/NAME`. */
export function openApiDocument(contracts: Contract[], baseUrl: string): JsonObject {
  const paths: Record<string, JsonObject> = {};
  const schemas: JsonObject = {};

  for (const [index, contract] of contracts.entries()) {
    // A schema's references start from its own top, which now lies inside this document.
    const embed = (schema: JsonObject, role: string): { base: string; moved: JsonObject } => {
      const key = `${/^[\w.-]+$/.test(contract.tool_name) ? contract.tool_name : `tool${index}`}.${role}`;
      const base = `#/components/schemas/${key}`;
      const moved = rebased(withoutField(schema, "$id", "$schema"), base) as JsonObject;
      if (JSON.stringify(schema).includes('"$ref":"#')) schemas[key] = moved;
      return { base, moved };
    };
    const route: Route = contract.http ?? { method: "POST", path: `/tools/${encodeURIComponent(contract.tool_name)}` };
    const output = contract.output_schema ? embed(contract.output_schema, "output").moved : {};
    const operation = {
      operationId: contract.tool_name,
      ...(contract.description && { description: contract.description }),
      ...(contract.service && { tags: [contract.service] }),
      ...inputsOf(route, contract.input_schema, embed(contract.input_schema, "input").base),
      responses: responsesOf(contract, route, output),
    };
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation };
  }
  if (JSON.stringify(paths).includes(JSON.stringify(ERROR))) schemas.Error = ERROR_SCHEMA;
  return {
    openapi: "3.1.0",
    info: { title: "Tools", version: "1.0.0" },
    servers: [{ url: baseUrl }],
    paths,
    components: { schemas },
  };
}

function spellingOf({ styles, explode }: Route, name: string, parts: JsonObject[], place: string): JsonObject {
  const style = fieldOf(styles, name);
  if (explode?.includes(name))
    return {
      style: place === "path" || place === "header" ? "simple" : "form",
      ...STYLES[String(style)],
      explode: true,
    };
  const bracketed =
    style === undefined && (place === "query" || place === "body") && declaredTypes(parts).has("object");
  return STYLES[bracketed ? "deep" : String(style)] ?? {};
}

function inputsOf(route: Route, original: JsonObject, base: string): JsonObject {
  const input = partsOf(original, original);
  const schema = rebased(
    withoutField(flattened(original), "$id", "$schema", "$defs", "definitions"),
    base,
  ) as JsonObject;
  const required = requiredFields([schema]);
  const names = declaredFields(input);
  const outside = names.filter((name) => placeOf(route, name) !== "body");
  const schemaOf = (name: string): Json =>
    fieldOf(schema.properties, name) ??
    rebased({ anyOf: input.flatMap((part) => fieldOf(part.properties, name) ?? []) }, base);
  const parameters = outside.map((name) => {
    const place = placeOf(route, name);
    const described =
      fieldOf(route.styles, name) === "json"
        ? { content: { [JSON_TYPE]: { schema: schemaOf(name) } } }
        : { schema: schemaOf(name), ...spellingOf(route, name, partsOfField(input, name, original), place) };
    return { name, in: place, required: place === "path" || required.includes(name), ...described };
  });

  const needed = required.filter((name) => !outside.includes(name));
  const onceSent = fieldOf(schema.dependentRequired, SENT_BODY);
  const fields = {
    ...(onceSent ? withoutField(schema, "dependentRequired") : schema),
    ...(isObject(schema.properties) && { properties: withoutField(schema.properties, ...outside) }),
    ...((schema.required || onceSent) && { required: onceSent ?? needed }),
  };
  const hasBody = names.length > outside.length || (names.length === 0 && placeOf(route, "") === "body");
  const body = route.body === undefined ? input : partsOfField(input, route.body, original);
  const mediaType = mediaTypeOf(route) ?? JSON_TYPE;
  const encoding = declaredFields(/^multipart\/|urlencoded/i.test(mediaType) ? body : [])
    .filter((name) => route.body !== undefined || !outside.includes(name))
    .flatMap((name) => {
      const contentType = fieldOf(route.files, name);
      const spelling = contentType
        ? { contentType }
        : spellingOf(route, name, partsOfField(body, name, original), "body");
      return Object.keys(spelling).length > 0 ? [[name, spelling]] : [];
    });
  const media = {
    schema: route.body === undefined ? fields : schemaOf(route.body),
    ...(encoding.length > 0 && { encoding: Object.fromEntries(encoding) }),
  };
  const requestBody = { required: needed.length > 0, content: { [mediaType]: media } };
  return { ...(parameters.length > 0 && { parameters }), ...(hasBody && { requestBody }) } as JsonObject;
}

/** The shape of a value, with no claim that any field is always there. */
function schemaLike(value: Json): JsonObject {
  if (Array.isArray(value)) return { type: "array", items: schemaLike(value[0] ?? null) };
  if (isObject(value)) return { type: "object", properties: mapFields(value, schemaLike) };
  return value === null ? {} : { type: typeof value };
}

/** An error as the tool sends it, which may be under another status. `invalid` is given for a bad call. */
function errorOf({ error_format }: Contract, code: number, description: string, invalid?: string): [number, Json] {
  const facts = { status: code, message: description, id: "0".repeat(12), retry_at: null };
  const {
    status = code,
    headers,
    body,
  } = (error_format && orUndefined(() => compileErrorFormat(error_format)(facts, invalid))) || {};
  const own = invalid ? { "application/problem+json": { schema: {} } } : { [JSON_TYPE]: { schema: ERROR } };
  const mediaType = headers?.["content-type"] ?? (typeof body === "string" ? "text/plain" : JSON_TYPE);
  const content = body === undefined ? own : { [mediaType]: { schema: schemaLike(body), example: body } };
  return [status, { description, content } as JsonObject];
}

function responsesOf(contract: Contract, route: Route, output: JsonObject): JsonObject {
  const { faults = [], responses = [] } = contract;
  const replies = responses.filter(({ error, status = 200 }) => !error && status < 400);
  const successes = (replies.length > 0 ? replies : [{}]).map(
    ({ status = route.status ?? 200, headers = {}, body }) => {
      const [, mediaType = JSON_TYPE] = Object.entries(headers).find(([name]) => /^content-type$/i.test(name)) ?? [];
      const named = Object.keys(headers).filter((name) => !/^content-type$/i.test(name));
      const hasContent = !BODILESS.includes(status) && (status < 300 || body !== undefined);
      const response = {
        description: status < 300 ? "Success" : "Redirect",
        ...(named.length > 0 && { headers: tabulate(named, () => ({ schema: { type: "string" } })) }),
        ...(hasContent && { content: { [asText(mediaType)]: { schema: body === undefined ? output : {} } } }),
      };
      return [status, response];
    },
  );
  return Object.fromEntries([
    ...successes,
    errorOf(contract, 422, "The arguments do not fit the schema", "bad_arguments"),
    ...faults.map(({ code, description = statusText(code) }) => errorOf(contract, code, description)),
  ]);
}
