import { listViolations, validatorOf } from "../../core/contract/json-schema.js";
import { schemaViolations } from "../../core/contract/schema-mistakes.js";
import { literalTemplate } from "../../core/contract/template.js";
import { orUndefined } from "../../core/errors.js";
import { fieldOf, isObject, type Json, type JsonObject } from "../../core/json.js";
import { objectOf, textOf } from "../definition.js";
import { follow } from "./references.js";
import { JSON_MEDIA, schemaFor } from "./schemas.js";

const RETRYABLE = [408, 429, 502, 503, 504];

export interface Success {
  status?: number;
  schema?: JsonObject;
  responses?: { output: Json }[];
  notes: string[];
}

/** The reply with the lowest 2xx status, or else the default one. */
export function successOf(responses: JsonObject, document: JsonObject): Success {
  const keys = Object.keys(responses).sort();
  const key = keys.find((status) => /^2(\d\d|XX)$/i.test(status)) ?? "default";
  const status = Number(key) > 200 ? Number(key) : undefined;
  const content = objectOf(follow(responses[key], document).content);
  const types = Object.keys(content);
  const type = types.find((name) => JSON_MEDIA.test(name)) ?? types[0];
  if (type === undefined) {
    const redirects = key === "default" && keys.some((other) => other.startsWith("3"));
    return { status, notes: redirects ? ["it answers 200, not with a redirect"] : [] };
  }
  const media = objectOf(content[type]);
  const schema = isObject(media.schema) ? schemaFor("reply", media.schema, document) : undefined;
  if (!JSON_MEDIA.test(type)) return { status, schema, notes: [`it answers in JSON, not in ${types.join(" or ")}`] };
  // A broken schema is reported once the whole contract is checked.
  if (schema && schemaViolations(schema).length > 0) return { status, schema, notes: [] };

  const check = validatorOf(schema ?? {});
  const examples = examplesOf(media, document);
  const valid = examples.find((example) => check(example).length === 0);
  if (valid !== undefined) return { status, schema, responses: [{ output: literalTemplate(valid) }], notes: [] };
  const notes = examples
    .slice(0, 1)
    .map((example) => `its example breaks its schema (${listViolations(check(example).slice(0, 1))}), and is not used`);
  return { status, schema, notes };
}

function examplesOf(media: JsonObject, document: JsonObject): Json[] {
  const named = Object.values(objectOf(media.examples)).map((example) => localPart(example, document).value);
  return [media.example, ...named].filter((example) => example !== undefined);
}

/** What is only a remark may be missing, and the operation still be served. */
function localPart(value: Json | undefined, document: JsonObject): JsonObject {
  return orUndefined(() => follow(value, document)) ?? {};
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
