// How the service spells its errors, as far as its document shows.
import { cached, groupBy, memoized } from "../../core/collections.js";
import type { ErrorFormatSpec } from "../../core/contract/error-format.js";
import { validatorOf } from "../../core/contract/json-schema.js";
import { snakeCase } from "../../core/contract/plausible.js";
import {
  certainPartsOf,
  declaredFields,
  partsOf,
  partsOfField,
  partsOfItems,
  requiredFields,
} from "../../core/contract/schema-parts.js";
import { literalTemplate } from "../../core/contract/template.js";
import { edited, scalarsIn } from "../../core/contract/value-edits.js";
import { orUndefined } from "../../core/errors.js";
import { fieldOf, isObject, type Json, type JsonObject } from "../../core/json.js";
import { listOf, objectOf } from "../definition.js";
import { localPart } from "./references.js";
import { JSON_MEDIA, sampleOf, schemaFor } from "./schemas.js";

type Named = Extract<ErrorFormatSpec, string>;
type Declared = { mediaType: string; schema: Json };

/** By the fields that an error has, and those of its `error`. */
const BY_FIELDS: [Named, string[]][] = [
  ["stripe", ["error.type", "error.message", "error.decline_code"]],
  ["stripe", ["error.type", "error.message", "error.doc_url"]],
  ["openai", ["error.type", "error.message", "error.param", "error.code"]],
  ["anthropic", ["type", "error.type", "error.message"]],
  ["google", ["error.code", "error.message", "error.status"]],
  ["google", ["error.code", "error.message", "error.errors"]],
  ["github", ["message", "documentation_url"]],
  ["problem", ["title", "status", "detail"]],
];
/** For a document that describes no error, as Google's do not. */
const BY_HOST: [Named, RegExp][] = [
  ["google", /\.googleapis\.com$/],
  ["stripe", /\/api\.stripe\.com$/],
  ["openai", /\/api\.openai\.com$/],
  ["anthropic", /\/api\.anthropic\.com$/],
  ["github", /\/api\.github\.com$/],
];
/** What a field of such a name holds: a value to try against the schema, and the template that stands for it. */
const FILLINGS: [RegExp, Json, Json][] = [
  [/^((http|error|status)_)*(status|code)$/, 503, "${status}"],
  [/^((http|error|status)_)*(status|code|type|id)$/, "503", "${to_string(status)}"],
  [/(^|_)(message|msg|detail|description|error|reason|text|title|summary)s?$/, "Not Found", "${message}"],
  [/(request|trace|correlation)_?id$/, "0123456789ab", "${id}"],
  [/^(ok|success)$/, false, false],
];

/** `default` is an error only beside a success. */
function declaredIn(responses: JsonObject, document: JsonObject): Declared[] {
  const statuses = Object.keys(responses);
  const hasSuccess = statuses.some((status) => /^[23]/.test(status));
  return statuses
    .filter((status) => /^[45]/.test(status) || (status === "default" && hasSuccess))
    .flatMap((status) => {
      const { content, schema } = localPart(responses[status], document);
      const types = Object.entries(objectOf(schema ? { "application/json": { schema } } : content));
      const [mediaType, media] = types.find(([type]) => JSON_MEDIA.test(type)) ?? [];
      const own = fieldOf(media, "schema");
      return mediaType && (own || /problem/.test(mediaType)) ? { mediaType, schema: own ?? {} } : [];
    });
}

function commonest(errors: Declared[]): Declared | undefined {
  return [...groupBy(errors, (error) => JSON.stringify(error)).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

const usualOf = memoized((document: JsonObject) => {
  const operations = Object.values(objectOf(document.paths)).flatMap((item) =>
    Object.values(localPart(item, document)),
  );
  const error = commonest(operations.flatMap((one) => declaredIn(objectOf(fieldOf(one, "responses")), document)));
  return { error, formats: new Map<string, { format?: ErrorFormatSpec }>() };
});

function nameOf({ mediaType, schema }: Declared, document: JsonObject): Named | undefined {
  const parts = partsOf(schema, document);
  const inner = partsOfField(parts, "error", document);
  const fields = [...declaredFields(parts), ...declaredFields(inner).map((name) => `error.${name}`)];
  const [name, known = []] = BY_FIELDS.find(([, names]) => names.every((one) => fields.includes(one))) ?? [];
  // A service that demands more than the named format sends only looks like it.
  const sent = [...known, "error", "type", "request_id", "status", "error.status"];
  const demanded = [
    ...requiredFields(certainPartsOf(schema, document)),
    ...requiredFields(inner).map((field) => `error.${field}`),
  ];
  if (!demanded.every((field) => sent.includes(field) || (/problem/.test(mediaType) && /^(title|detail)$/.test(field))))
    return undefined;
  return name ?? (/problem\+json/i.test(mediaType) ? "problem" : undefined);
}

/** One item of each list, and only the fields that are required, fixed, or say something of this error. */
function pruned(value: Json, parts: JsonObject[], root: JsonObject): Json {
  if (Array.isArray(value)) {
    const least = Math.max(1, ...parts.map(({ minItems }) => Number(minItems ?? 0)));
    return value.slice(0, least).map((item) => pruned(item, partsOfItems(parts, root), root));
  }
  if (!isObject(value)) return value;
  const required = requiredFields(parts);
  const fields = Object.entries(value).map(
    ([name, field]) => [name, pruned(field, partsOfField(parts, name, root), root)] as const,
  );
  const isFixed = (name: string): boolean =>
    partsOfField(parts, name, root).some((part) => "const" in part || listOf(part.enum).length === 1);
  const tells = (field: Json): boolean =>
    scalarsIn(field).some(([, one]) => FILLINGS.some(([, , filled]) => filled === one));
  return Object.fromEntries(fields.filter(([name, field]) => required.includes(name) || isFixed(name) || tells(field)));
}

/** A sample of the schema, with the error's facts wherever a field's name asks for one and its schema allows it. */
function writtenOut({ mediaType, schema: declared }: Declared, document: JsonObject): ErrorFormatSpec | undefined {
  const schema = schemaFor("reply", objectOf(declared), document);
  // Generated output reads as a success, so its `errors` would be empty.
  const sample = sampleOf({ patternProperties: { "^errors$": { minItems: 1 } }, ...schema });
  if (typeof sample !== "object" || sample === null) return undefined;
  const check = validatorOf(schema);
  let body = literalTemplate(sample);
  for (const [pointer] of scalarsIn(sample)) {
    const name = snakeCase(pointer.split("/").findLast((step) => !/^\d+$/.test(step)) ?? "message");
    const fits = (trial: Json): boolean => check(edited(sample, [pointer, trial]) as Json).length === 0;
    const filling = FILLINGS.find(([pattern, trial]) => pattern.test(name) && fits(trial));
    if (filling) body = edited(body, [pointer, filling[2]]) as Json;
  }
  body = pruned(body, partsOf(schema, schema), schema);
  if (scalarsIn(body).length === 0) return undefined;
  const headers = /\+json/i.test(mediaType) ? { "content-type": mediaType } : undefined;
  return { headers, body };
}

/** A service that mostly speaks a named format does so everywhere. Else the operation's own errors decide, or the usual ones. */
export function errorFormatOf(
  responses: JsonObject,
  origin: string | undefined,
  document: JsonObject,
): ErrorFormatSpec | undefined {
  const { error: usual, formats } = usualOf(document);
  if (!usual) return BY_HOST.find(([, host]) => host.test(origin ?? ""))?.[0];
  const formatOf = (error: Declared): ErrorFormatSpec | undefined =>
    cached(formats, JSON.stringify(error), () => ({
      // An error's schema may be broken, and the operation still be served.
      format: orUndefined(() => nameOf(error, document) ?? writtenOut(error, document)),
    })).format;
  const common = formatOf(usual);
  const own = typeof common === "string" ? undefined : commonest(declaredIn(responses, document));
  return (own && formatOf(own)) ?? common;
}
