import { listViolations, validatorOf } from "../../core/contract/json-schema.js";
import { asLastPage } from "../../core/contract/last-page.js";
import type { Contract } from "../../core/contract/schema.js";
import { schemaViolations } from "../../core/contract/schema-mistakes.js";
import { declaredFields, declaredTypes, partsOf } from "../../core/contract/schema-parts.js";
import { literalTemplate } from "../../core/contract/template.js";
import { fieldOf, isObject, type Json, type JsonObject } from "../../core/json.js";
import { objectOf, textOf } from "../definition.js";
import { examplesOf, follow, localPart } from "./references.js";
import { headersOf, type OperationPlace } from "./reply-headers.js";
import { jsonTypeAmong, schemaFor } from "./schemas.js";
import { concreteType } from "./spelling.js";

const RETRYABLE = [408, 429, 502, 503, 504];

export interface Success {
  /** At the tool's own route. */
  status?: number;
  schema?: JsonObject;
  responses?: Contract["responses"];
  notes: string[];
}

interface ReplyContent {
  schema?: JsonObject;
  example?: Json;
  /** Where it is not plain JSON. */
  mediaType?: string;
  notes: string[];
}

/** The reply with the lowest 2xx status, or else the lowest redirect, or else the default one. */
export function successKey(responses: JsonObject): string {
  const statuses = Object.keys(responses).sort();
  return statuses.find((status) => /^(2\d\d|30[12378]|[23]XX)$/i.test(status)) ?? "default";
}

export function successOf(responses: JsonObject, place: OperationPlace): Success {
  const key = successKey(responses);
  const status = Number(key.replace(/^3XX$/i, "302")) || 200;
  const declared = follow(responses[key], place.document);
  const { schema, example, mediaType, notes } = contentOf(
    status < 300 ? objectOf(declared.content) : {},
    place.document,
  );
  const fields = example === undefined ? declaredFields(partsOf(schema, schema ?? {})) : Object.keys(objectOf(example));
  const headers = { ...(mediaType && { "content-type": mediaType }), ...headersOf(declared, status, place, fields) };
  const response = {
    ...(status >= 300 && { status }),
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(example !== undefined && { output: literalTemplate(example) }),
  };
  return {
    status: status > 200 && status < 300 ? status : undefined,
    schema,
    responses: Object.keys(response).length > 0 ? [response] : undefined,
    notes,
  };
}

function contentOf(content: JsonObject, document: JsonObject): ReplyContent {
  const types = Object.keys(content);
  const jsonType = jsonTypeAmong(types);
  const type = jsonType ?? types[0];
  if (type === undefined) return { notes: [] };
  const media = objectOf(content[type]);
  const declared = isObject(media.schema) ? schemaFor("reply", media.schema, document) : undefined;
  // A broken schema is reported once the whole contract is checked.
  if (declared && schemaViolations(declared).length > 0) return { schema: declared, notes: [] };
  const examples = examplesOf(media, document);
  if (jsonType) {
    const mediaType = /^[^*]+\+json/i.test(type) ? concreteType(type) : undefined;
    return { ...withExample(declared, examples), mediaType };
  }
  const parts = partsOf(declared, declared ?? {});
  const kinds = [...declaredTypes(parts)];
  if (kinds.includes("object") || kinds.includes("array") || declaredFields(parts).length > 0)
    return { schema: declared, notes: [`it answers in JSON, not in ${types.join(" or ")}`] };
  // A number or a flag is the same as text as it is in JSON.
  const schema = kinds.length > 0 ? declared : { type: "string", ...declared };
  return { ...withExample(schema, examples), mediaType: concreteType(type.replace("text/*", "text/plain")) };
}

function withExample(schema: JsonObject | undefined, examples: Json[]): ReplyContent {
  const check = validatorOf(schema ?? {});
  const valid = examples.find((example) => check(example).length === 0);
  if (valid !== undefined) return { schema, example: asLastPage(valid, check), notes: [] };
  const notes = examples
    .slice(0, 1)
    .map((example) => `its example breaks its schema (${listViolations(check(example).slice(0, 1))}), and is not used`);
  return { schema, notes };
}

export function declaredErrors(responses: JsonObject, document: JsonObject): object[] | undefined {
  const errors = Object.keys(responses)
    .filter((status) => /^[45]\d\d$/.test(status))
    .map((status) => ({
      code: Number(status),
      description: textOf(localPart(fieldOf(responses, status), document).description),
      retryable: RETRYABLE.includes(Number(status)) || undefined,
    }));
  return errors.length > 0 ? errors : undefined;
}
