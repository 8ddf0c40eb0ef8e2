import type { IncomingHttpHeaders } from "node:http";
import { declaredFields, declaredTypes, partsOf, partsOfField } from "../../core/contract/schema-parts.js";
import type { RouteMatch } from "../../core/engine/routes.js";
import { deeperThan, isObject, type Json, pointerTo } from "../../core/json.js";
import { MAX_JSON_DEPTH } from "../../core/limits.js";
import { isLongInteger, type LongIntegers } from "../../core/long-integers.js";
import { type ParsedArguments, readJson } from "../body.js";
import { readForm } from "./form.js";
import { pathPairs, type TextField, typedFields } from "./text-fields.js";

interface Sent {
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A query parameter of such a name is a credential, unless the contract says that it is an argument. */
const SECRET_PARAMETER = /^(api[-_]?key|access[-_]?token|token|key)$/i;

/** The arguments in a request to a contract's own route. What came as text gets the type that the schema gives it. */
export async function routeArguments(
  { contract, route, pathValues }: RouteMatch,
  sent: Sent,
): Promise<ParsedArguments> {
  const root = contract.input_schema;
  const input = partsOf(root, root);
  const expected = { parts: input, root, styles: route.styles };
  const declared = declaredFields(input);
  const texts: TextField[] = [...sent.query].filter(
    ([name]) => declared.includes(name) || !SECRET_PARAMETER.test(name),
  );
  for (const name of route.headers ?? []) {
    const value = sent.headers[name.toLowerCase()];
    if (value !== undefined) texts.push([name, String(value)]);
  }

  let fields: Json = {};
  const long: LongIntegers = {};
  if (sent.body.length > 0) {
    const json = readJson(sent.body);
    // `curl -d '{…}'` calls its JSON a form.
    const form = isObject(json.arguments) ? undefined : await readForm(sent.body, sent.headers["content-type"]);
    const parts = route.body === undefined ? input : partsOfField(input, route.body, root);
    const plainText =
      route.body !== undefined &&
      declaredTypes(parts).has("string") &&
      !/json/.test(sent.headers["content-type"] ?? "");
    if (json.unreadable && !form && !(plainText && json.unreadable === "not_json")) return json;
    const formFields = form && typedFields(form, { ...expected, parts, inForm: true });
    const value = plainText ? sent.body.toString() : (formFields ?? json.arguments);
    const at = route.body === undefined ? "" : pointerTo("", route.body);
    if (value === json.arguments)
      for (const [pointer, digits] of Object.entries(json.long_integers ?? {})) long[at + pointer] = digits;
    fields = route.body === undefined ? value : { [route.body]: value };
  }
  if (!isObject(fields)) return { arguments: fields };
  const inPath = Object.entries(pathValues).flatMap(([name, text]) => pathPairs(name, text, expected));
  const all = {
    ...typedFields(texts, expected),
    ...fields,
    ...typedFields(inPath, expected),
  };
  if (deeperThan(all, MAX_JSON_DEPTH)) return { arguments: null, unreadable: "too_deep" };
  for (const [name, text] of [...texts, ...inPath])
    if (isLongInteger(text) && all[name] === Number(text)) long[pointerTo("", name)] = text;
  return { arguments: all, ...(Object.keys(long).length > 0 && { long_integers: long }) };
}
