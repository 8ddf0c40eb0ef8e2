// Swagger 2 in the words of OpenAPI 3.
import { asText, type JsonObject, mapFields } from "../../core/json.js";
import { listOf, objectOf, textOf } from "../definition.js";
import { follow, localPart } from "./references.js";
import { JSON_MEDIA, jsonTypeAmong } from "./schemas.js";

const URL_ENCODED = "application/x-www-form-urlencoded";
const STYLES: Record<string, string> = { ssv: "spaceDelimited", pipes: "pipeDelimited", tsv: "tabDelimited" };

function upgradeParameter(parameter: JsonObject): JsonObject {
  const { name = "", in: place = "", required = false, collectionFormat, allowEmptyValue, ...schema } = parameter;
  const style = STYLES[asText(collectionFormat)];
  if (schema.type === "file") schema.format = "binary";
  return { name, in: place, required, schema, explode: collectionFormat === "multi", ...(style && { style }) };
}

/** `parameters` are the operation's own and its path's, with their references followed. */
export function upgradeOperation(operation: JsonObject, parameters: JsonObject[], document: JsonObject): JsonObject {
  const typesOf = (key: string): string[] => listOf(operation[key] ?? document[key]).map(asText);
  const mediaType = (key: string): string => {
    const types = typesOf(key);
    return jsonTypeAmong(types) ?? types[0] ?? "application/json";
  };
  const body = parameters.find((parameter) => parameter.in === "body");
  const others = parameters.filter((parameter) => parameter.in !== "body").map(upgradeParameter);
  const fields = others.filter((parameter) => parameter.in === "formData");
  const byName = Object.fromEntries(fields.map((field) => [asText(field.name), field]));
  const required = fields.filter((field) => field.required).map((field) => asText(field.name));
  const form = {
    schema: { type: "object", properties: mapFields(byName, (field) => objectOf(field).schema ?? {}), required },
    encoding: byName,
  };
  const hasFile = parameters.some(({ type }) => type === "file");
  const [firstForm = URL_ENCODED] = typesOf("consumes").filter((type) => /urlencoded|^multipart/i.test(type));
  const requestBody: JsonObject = body
    ? { required: body.required ?? false, content: { [mediaType("consumes")]: { schema: body.schema ?? {} } } }
    : { required: true, content: fields.length > 0 ? { [hasFile ? "multipart/form-data" : firstForm]: form } : {} };

  const responses = mapFields(objectOf(operation.responses), (value, status) => {
    if (!/^([23]|default)/.test(status)) return value;
    const { schema, examples, headers } = status.startsWith("3") ? localPart(value, document) : follow(value, document);
    const type = mediaType("produces");
    const example = Object.entries(objectOf(examples)).find(([own]) => own === type || JSON_MEDIA.test(own))?.[1];
    const media = { ...(schema && { schema }), ...(example !== undefined && { example }) };
    return {
      content: Object.keys(media).length > 0 ? { [type]: media } : {},
      headers: mapFields(objectOf(headers), (header) => ({ schema: header })),
    };
  });
  const scheme = listOf(document.schemes).includes("https") ? "https" : (listOf(document.schemes)[0] ?? "https");
  const url = `${textOf(document.host) ? `${scheme}://${document.host}` : ""}${textOf(document.basePath) ?? ""}`;
  return {
    ...operation,
    parameters: others.filter((parameter) => parameter.in !== "formData"),
    requestBody,
    responses,
    servers: [{ url }],
  };
}
