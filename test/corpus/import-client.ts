// A client that works from an OpenAPI document alone, so that it checks the importer and does not repeat it.
import { atPointer } from "../../src/core/json.js";
import { sample } from "./import-support.js";

const DELIMITERS = { spaceDelimited: " ", ssv: " ", pipeDelimited: "|", pipes: "|", tsv: "\t" };
const isMap = (value) => typeof value === "object" && !Array.isArray(value);
const flat = (value) => (isMap(value) ? Object.entries(value).flat() : [value].flat());

export const resolved = (part, document) => (part?.$ref ? resolved(atPointer(document, part.$ref), document) : part);

/** The schema with the document's own references, in the spelling of JSON Schema. */
export function rooted(schema, { components, definitions }) {
  const text = JSON.stringify({ allOf: [schema], components, definitions }, (key, value) => {
    if (key === "type" && value === "file") return "string";
    if (key === "required" && typeof value === "boolean") return undefined;
    if (value?.discriminator && value.oneOf) return { ...value, oneOf: undefined, anyOf: value.oneOf };
    return value?.nullable && !value.type ? { ...value, nullable: undefined } : value;
  });
  return JSON.parse(text);
}

function pairs(name, value, { style = "form", explode = style === "form", collectionFormat }, swagger) {
  if (style === "deepObject" && typeof value === "object")
    return Object.entries(value).map(([key, field]) => [`${name}[${key}]`, field]);
  if (swagger ? collectionFormat !== "multi" : !explode)
    return [[name, flat(value).join(DELIMITERS[collectionFormat ?? style] ?? ",")]];
  return isMap(value) ? Object.entries(value) : flat(value).map((item) => [name, item]);
}

function inline(name, value, { style = "simple", explode = false }, encode) {
  const items =
    explode && isMap(value) ? Object.entries(value).map((pair) => pair.map(encode).join("=")) : flat(value).map(encode);
  if (style === "label") return `.${items.join(explode ? "." : ",")}`;
  if (style !== "matrix") return items.join(",");
  if (!explode) return `;${name}=${items.join(",")}`;
  return items.map((item) => (isMap(value) ? `;${item}` : `;${name}=${item}`)).join("");
}

/** A valid request for an operation, and the parameters and body that it carries. */
export function requestFor(document, method, template) {
  const item = document.paths[template];
  const operation = item[method.toLowerCase()];
  const swagger = "swagger" in document;
  // A space is also a delimiter, so one word stands for the text of a styled parameter.
  const make = (schema, styled) => {
    const value = sample(rooted(schema, document));
    return styled ? JSON.parse(JSON.stringify(value).replaceAll(" ", "-")) : value;
  };
  const listed = [...(item.parameters ?? []), ...(operation.parameters ?? [])].map((one) => resolved(one, document));
  const base = swagger ? (document.basePath ?? "") : (document.servers?.[0].url ?? "").replace(/^.*?\/\/[^/]*/, "");
  let path = base.replace(/\/$/, "") + template;
  const [sent, headers, query, form] = [{}, {}, [], []];
  const schemes = Object.values(document.components?.securitySchemes ?? document.securityDefinitions ?? {});
  let body;
  let content = resolved(operation.requestBody, document)?.content ?? {};
  for (const parameter of new Map(listed.map((one) => [one.in + one.name, one])).values()) {
    const { name, in: place } = parameter;
    if (place === "body") content = { "application/json": parameter };
    if (place === "body" || place === "cookie" || /^authorization$/i.test(name)) continue;
    const value = make(parameter.schema ?? parameter, true);
    // A credential is sent, and is no argument.
    if (!schemes.some((scheme) => scheme.in === place && scheme.name === name)) sent[name] = value;
    if (place === "path") path = path.replaceAll(`{${name}}`, inline(name, value, parameter, encodeURIComponent));
    else if (place === "header") headers[name] = inline(name, value, parameter, String);
    else (place === "query" ? query : form).push(...pairs(name, value, parameter, swagger));
  }

  const type =
    Object.keys(content).find((name) => name.includes("json")) ??
    Object.keys(content)[0] ??
    operation.consumes?.[0] ??
    "";
  const { schema = {}, encoding = {} } = content[type] ?? {};
  const payload = content[type] && make(schema, type.includes("form"));
  if (type.includes("form")) {
    for (const [name, value] of Object.entries(payload ?? {})) {
      const asJson = !encoding[name]?.style && [value].flat().some(isMap);
      form.push(...(asJson ? [[name, JSON.stringify(value)]] : pairs(name, value, encoding[name] ?? {}, false)));
    }
    body = type.includes("multipart") ? new FormData() : new URLSearchParams();
    for (const [name, value] of form) body.append(name, value);
  } else if (content[type]) {
    headers["content-type"] = type;
    body = type.includes("json") ? JSON.stringify(payload) : payload;
  }
  return { target: `${path}?${new URLSearchParams(query)}`, init: { method, headers, body }, sent, payload, operation };
}
