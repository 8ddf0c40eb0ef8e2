// A delivery is shaped like an HTTP reply. This says what it is in MCP's terms.
import { BUILT_IN_TOOLS } from "../../core/contract/schema.js";
import type { SandboxError } from "../../core/errors.js";
import { fieldOf, isObject, type Json, type JsonObject, sameJson, tryParse } from "../../core/json.js";
import { errorBody, jsonReply, textReply } from "../../core/replies.js";
import { type Call, originOf, type Result } from "../../core/trace.js";
import type { Delivery, Outcome, Reply } from "../../core/wire.js";
import { type Id, INTERNAL_ERROR, INVALID_PARAMS, rpcError } from "./json-rpc.js";

const textContent = (text: string): Json[] => [{ type: "text", text }];

/** Headers have no place in a result, so what they said goes into the text. */
function failureText(delivery: Delivery): string {
  if (delivery.kind !== "reply") return JSON.stringify(errorBody(502, "Connection reset by peer"));
  const { status, body, headers } = delivery;
  const parsed = tryParse(body);
  const retry_after_s = Number(headers["retry-after"]);
  if (isObject(parsed)) return retry_after_s >= 0 ? JSON.stringify({ ...parsed, retry_after_s }) : body;
  return status < 300 ? body : `HTTP ${status}: ${body}`;
}

/** A real server's own content blocks, unless a fault or a quarantine has changed the output that they spell out. */
function ownContent(result: Result | null, body: string): Json[] | undefined {
  const { content, text } = originOf(result) ?? {};
  return content && sameJson(text ? body : tryParse(body), result?.output) ? content : undefined;
}

/** The `tools/call` result. An error never has `structuredContent`, which older clients would validate and so mask it. */
export function resultOf({ delivery, result }: Call): JsonObject {
  if (delivery.kind !== "reply") return { content: textContent(failureText(delivery)), isError: true };
  const { status, body, layer } = delivery;
  if (layer === "result" && status < 300 && body === "") return { content: [] };
  const own = ownContent(result, body);
  if (status >= 300 || layer === "result") return { content: own ?? textContent(failureText(delivery)), isError: true };
  const output = tryParse(body);
  return { content: own ?? textContent(body), ...(isObject(output) && { structuredContent: output }) };
}

/** Other 4xx keep their status as the code: SDKs give meanings of their own to those from -32000 down. */
function codeOf(status: number): number {
  if (status === 400 || status === 422) return INVALID_PARAMS;
  return status > 400 && status < 500 ? status : INTERNAL_ERROR;
}

/** The delivery as a JSON-RPC error. */
export function errorResponse(id: Id, { delivery, invalid }: Call): JsonObject {
  const text = failureText(delivery);
  const data = tryParse(text);
  const message = fieldOf(data, "message") ?? fieldOf(data, "detail");
  const code = invalid ? INVALID_PARAMS : codeOf(delivery.kind === "reply" ? delivery.status : 502);
  return rpcError(id, code, typeof message === "string" ? message : text || "Empty response", data);
}

/** The sandbox's own refusal, marked so that nobody takes it for an injected fault. */
export function refusalReply(id: Id, { code, message }: Pick<SandboxError, "code" | "message">): Reply {
  const response = rpcError(id, INTERNAL_ERROR, message, { toolquake_error: code });
  return jsonReply(200, response, { "x-toolquake-error": code });
}

/** What a call comes to: the server's response, an error in its place, or trouble on the transport. */
export function showsAs({ tool, invalid, delivery }: Call): "response" | "error" | "transport" {
  if (delivery.kind === "hang" || delivery.layer === "transport") return "transport";
  if (invalid === "unknown_tool" || delivery.layer === "jsonrpc") return "error";
  // Connecting and listing have no result that could carry an error.
  const failed = delivery.kind === "reset" || delivery.layer === "result" || delivery.disguised;
  return failed && BUILT_IN_TOOLS.includes(tool) ? "error" : "response";
}

/** What Streamable HTTP carries for a call, given what the server would have sent. */
export function outcomeOf(call: Call, id: Id, served: Reply): Outcome {
  const { delivery, sandbox_error } = call;
  if (sandbox_error)
    return refusalReply(id, { code: sandbox_error, message: `${fieldOf(tryParse(failureText(delivery)), "detail")}` });
  const shown = showsAs(call);
  if (shown === "response") return served;
  if (shown === "error") return jsonReply(200, errorResponse(id, call));
  if (delivery.kind !== "reply" || !delivery.cut) return delivery;
  // The id goes first, so that what is left still says whose reply it was.
  const text = cutLike(JSON.stringify({ jsonrpc: "2.0", id, ...JSON.parse(served.body) }), delivery.body);
  return delivery.cut === "ends"
    ? { ...served, body: text, cut: "ends" }
    : { ...textReply(200, "text/event-stream", `event: message\ndata: ${text}`), cut: "stalls" };
}

/** The response's text, cut where the tool's own output was, or else in half. */
function cutLike(response: string, cutOutput: string): string {
  const inside = `"text":${JSON.stringify(cutOutput).slice(0, -1)}`;
  const at = response.indexOf(inside);
  return response.slice(0, at < 0 ? Math.floor(response.length / 2) : at + inside.length);
}
