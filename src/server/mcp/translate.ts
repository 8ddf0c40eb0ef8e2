// A delivery is shaped like an HTTP reply. This says what it is in MCP's terms, on any transport.
import { BUILT_IN_TOOLS } from "../../core/contract/schema.js";
import type { SandboxError } from "../../core/errors.js";
import { fieldOf, isObject, type Json, type JsonObject, tryParse } from "../../core/json.js";
import { errorBody } from "../../core/replies.js";
import type { Call, Delivery } from "../../core/trace.js";

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const SERVER_ERROR = -32000;

const textResult = (text: string): JsonObject => ({ content: [{ type: "text", text }] });

/** Headers have no place in a result, so what they said goes into the text. */
function failureText(delivery: Delivery): string {
  if (delivery.kind !== "reply") return JSON.stringify(errorBody(502, "Connection reset by peer"));
  const { status, body, headers } = delivery;
  const parsed = tryParse(body);
  const retry_after_s = Number(headers["retry-after"]);
  if (isObject(parsed)) return retry_after_s >= 0 ? JSON.stringify({ ...parsed, retry_after_s }) : body;
  return status < 300 ? body : `HTTP ${status}: ${body}`;
}

/** The `tools/call` result. An error never has `structuredContent`, which older clients would validate and so mask it. */
export function resultOf({ delivery, result, faults, warnings }: Call): JsonObject {
  if (delivery.kind !== "reply") return { ...textResult(failureText(delivery)), isError: true };
  const { status, body, layer } = delivery;
  if (layer === "result" && status < 300 && body === "") return { content: [] };
  const failed = status >= 300 || layer === "result";
  const untouched =
    faults.every(({ no_effect }) => no_effect) && !warnings.some(({ message }) => message.endsWith("withheld"));
  const own = untouched && result?.upstream?.content ? { content: result.upstream.content } : undefined;
  if (failed) return { ...(own ?? textResult(failureText(delivery))), isError: true };
  const output = tryParse(body);
  return { ...(own ?? textResult(body)), ...(isObject(output) && { structuredContent: output }) };
}

export function rpcError(id: Json, code: number, message: string, data?: Json): JsonObject {
  return { jsonrpc: "2.0", id, error: { code, message, ...(data !== undefined && { data }) } };
}

export function refusalResponse(id: Json, { code, message }: SandboxError): JsonObject {
  return rpcError(id, INTERNAL_ERROR, message, { toolquake_error: code });
}

/** The delivery as a JSON-RPC error. */
export function errorResponse(id: Json, { delivery, invalid, sandbox_error }: Call): JsonObject {
  const text = failureText(delivery);
  const data = tryParse(text);
  const status = delivery.kind === "reply" ? delivery.status : 502;
  const code =
    invalid || status === 400 || status === 422 ? INVALID_PARAMS : status >= 500 ? INTERNAL_ERROR : SERVER_ERROR;
  const message = String(fieldOf(data, "message") ?? fieldOf(data, "detail") ?? (text || "Empty response"));
  return sandbox_error
    ? rpcError(id, INTERNAL_ERROR, message, { toolquake_error: sandbox_error })
    : rpcError(id, code, message, data);
}

/** What a call comes to: the server's response, an error in its place, or trouble on the transport. */
export function showsAs({ tool, invalid, sandbox_error, delivery }: Call): "response" | "error" | "transport" {
  if (delivery.kind === "hang" || delivery.layer === "transport") return "transport";
  if (sandbox_error || invalid === "unknown_tool" || delivery.layer === "jsonrpc") return "error";
  // Connecting and listing have no result that could carry an error.
  const failed = delivery.kind === "reset" || delivery.layer === "result" || delivery.disguised;
  return failed && BUILT_IN_TOOLS.includes(tool) ? "error" : "response";
}

/** The response's text, cut where the tool's own output was. */
export function cutResponse(response: Json, cutBody: string): string {
  const text = JSON.stringify(response);
  const inside = `"text":${JSON.stringify(cutBody).slice(0, -1)}`;
  const at = text.indexOf(inside);
  return text.slice(0, at < 0 ? Math.floor(text.length / 2) : at + inside.length);
}
