// What the routes of the control port have in common.

import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type * as z from "zod";
import { SandboxError } from "../../core/errors.js";
import { pointedIssues } from "../../core/issues.js";
import type { Json } from "../../core/json.js";
import { BODY_TOO_LARGE, MAX_JSON_DEPTH } from "../../core/limits.js";
import { refusalReply } from "../../core/replies.js";
import type { Reply } from "../../core/wire.js";
import { readBody, readJson } from "../body.js";

export type RequestContext = Context<{ Bindings: HttpBindings }>;

const UNREADABLE = {
  not_json: new SandboxError("not_json", "The body is not JSON.", 400),
  too_large: BODY_TOO_LARGE,
  too_deep: new SandboxError("json_too_deep", `The body is nested over the limit of ${MAX_JSON_DEPTH} deep.`, 400),
};

export async function bodyOf({ env }: RequestContext): Promise<Json> {
  const reading = readJson(await readBody(env.incoming));
  if (reading.unreadable) throw UNREADABLE[reading.unreadable];
  return reading.arguments;
}

export function json(value: unknown, status = 200): Response {
  return new Response(JSON.stringify(value), { status, headers: { "content-type": "application/json" } });
}

export class BadRequest extends SandboxError {
  constructor(readonly errors: { pointer: string; message: string }[]) {
    super("bad_request", errors.map(({ pointer, message }) => `${pointer || "/"}: ${message}`).join("; "), 422);
  }
}

export function checked<T>(schema: z.ZodType<T>, value: unknown, at = ""): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  throw new BadRequest(pointedIssues(error, at));
}

export function unknown(kind: "trace" | "replay" | "call" | "run" | "attempt" | "tool", name: string): never {
  throw new SandboxError(`unknown_${kind}`, `There is no ${kind} ${JSON.stringify(name)}.`, 404);
}

export function responseOf({ status, headers, body }: Reply): Response {
  return new Response(body, { status, headers });
}

export function refusal(error: SandboxError): Response {
  return responseOf(refusalReply(error, error instanceof BadRequest ? { errors: error.errors } : undefined));
}
