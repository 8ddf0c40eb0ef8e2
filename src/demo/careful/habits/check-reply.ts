import { Ajv, type ValidateFunction } from "ajv";
import { LRUCache } from "lru-cache";
import type { Problem } from "../failure.js";
import { type Contract, parseJson, type Reply } from "../http.js";

export type Checked = { output: unknown } | Problem;

const MAX_MESSAGE_CHARS = 200;
const validators = new LRUCache<string, ValidateFunction>({ max: 100 });
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });

/** A 200 proves nothing: the body must be JSON, no error in disguise, true to the contract, and whole. */
export function checkReply({ status, headers, text }: Reply, contract: Contract): Checked {
  const output = parseJson(text);
  const body: Record<string, unknown> = Object(output);
  if (status >= 300 || body.status === "error") {
    const retryAfterS = Number(headers.get("retry-after"));
    return {
      kind: "error",
      code: status < 300 && typeof body.code === "number" ? body.code : status,
      message: typeof body.message === "string" ? body.message.slice(0, MAX_MESSAGE_CHARS) : undefined,
      retryAfterMs: retryAfterS > 0 ? retryAfterS * 1000 : undefined,
    };
  }
  const isSound = output !== undefined && fits(output, contract.output_schema) && isWhole(body);
  return isSound ? { output } : { kind: "bad_reply" };
}

/** A result that was cut short still fits its schema. It shows only against the size that the reply states. */
function isWhole(body: Record<string, unknown>): boolean {
  const { total, characters, content } = body;
  if (typeof content === "string" && characters !== undefined) return [...content].length === characters;
  return total === undefined || Object.values(body).find(Array.isArray)?.length === total;
}

function fits(output: unknown, schema: object | null): boolean {
  if (!schema) return true;
  const key = JSON.stringify(schema);
  const validate = validators.get(key) ?? ajv.compile(schema);
  validators.set(key, validate);
  // Ajv's own cache has no bound.
  ajv.removeSchema(schema);
  return validate(output);
}
