import type { IncomingHttpHeaders } from "node:http";
import {
  declaredFields,
  declaredTypes,
  partsOf,
  partsOfField,
  partsOfItems,
} from "../../core/contract/schema-parts.js";
import { deeperThan, isObject, type Json, type JsonObject, tryParse } from "../../core/json.js";
import { MAX_JSON_DEPTH } from "../../core/limits.js";
import { type Reading, readJson } from "../body.js";
import { readForm } from "./form.js";
import type { RouteMatch } from "./routes.js";

interface Sent {
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A query parameter of such a name is a credential, unless the contract says that it is an argument. */
const SECRET_PARAMETER = /^(api[-_]?key|access[-_]?token|token|key)$/i;

/** The arguments in a request to a contract's own route. What came as text gets the type that the schema gives it. */
export async function routeArguments({ contract, route, pathValues }: RouteMatch, sent: Sent): Promise<Reading> {
  const root = contract.input_schema;
  const input = partsOf(root, root);
  const declared = declaredFields(input);
  const texts: [string, string][] = [...sent.query].filter(
    ([name]) => declared.includes(name) || !SECRET_PARAMETER.test(name),
  );
  for (const name of route.headers ?? []) {
    const value = sent.headers[name.toLowerCase()];
    if (value !== undefined) texts.push([name, String(value)]);
  }

  let fields: Json = {};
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
    const value = plainText ? sent.body.toString() : form ? typedFields(form, parts, root) : json.arguments;
    fields = route.body === undefined ? value : { [route.body]: value };
  }
  if (!isObject(fields)) return { arguments: fields };
  const all = {
    ...typedFields(texts, input, root),
    ...fields,
    ...typedFields(Object.entries(pathValues), input, root),
  };
  return deeperThan(all, MAX_JSON_DEPTH) ? { arguments: null, unreadable: "too_deep" } : { arguments: all };
}

function typedFields(pairs: [string, string][], parts: JsonObject[], root: JsonObject): JsonObject {
  const byName = new Map<string, string[]>();
  for (const [given, text] of pairs) {
    const name = given.replace(/\[\]$/, "");
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name)?.push(text);
  }
  return Object.fromEntries(
    [...byName].map(([name, texts]) => [name, typed(texts, partsOfField(parts, name, root), root)]),
  );
}

/** Text that does not fit stays text, for the schema to refuse. */
function typed(texts: string[], parts: JsonObject[], root: JsonObject): Json {
  const types = declaredTypes(parts);
  const [text = ""] = texts;
  const parsed = tryParse(text);
  if (texts.length > 1 || (types.has("array") && !types.has("string") && !Array.isArray(parsed))) {
    const items = texts.length > 1 ? texts : text.split(",").filter((item) => item !== "");
    return items.map((item) => typed([item], partsOfItems(parts, root), root));
  }
  if (types.has("string") || types.size === 0) return text;
  if (types.has("boolean") && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return parsed === undefined || (typeof parsed === "number" && !Number.isFinite(parsed)) ? text : parsed;
}
