// A delivery is shaped like an HTTP reply. This says what it is in MCP's terms.
import { BUILT_IN_TOOLS } from "../../core/contract/schema.js";
import type { SandboxError } from "../../core/errors.js";
import { fieldOf, isObject, type JsonObject, tryParse } from "../../core/json.js";
import { errorMessageIn, jsonReply, textReply } from "../../core/replies.js";
import { type Call, originOf } from "../../core/trace.js";
import type { Outcome, Reply } from "../../core/wire.js";
import { type Id, INTERNAL_ERROR, INVALID_PARAMS, rpcError } from "./json-rpc.js";
import { failureText, withLongIntegers } from "./result.js";

/** What a real MCP server said, unless a fault has replaced it. */
function realReply({ delivery, result }: Call): JsonObject {
  const replaced = delivery.kind !== "reply" || delivery.layer || delivery.disguised;
  return (!replaced && originOf(result)?.mcp) || {};
}

/** Other 4xx keep their status as the code: SDKs give meanings of their own to those from -32000 down. */
function codeOf(status: number): number {
  if (status === 400 || status === 422) return INVALID_PARAMS;
  return status > 400 && status < 500 ? status : INTERNAL_ERROR;
}

/** The delivery as a JSON-RPC error. */
export function errorResponse(id: Id, call: Call): JsonObject {
  const { error } = realReply(call);
  if (isObject(error)) return { ...rpcError(id, INTERNAL_ERROR, ""), error };
  const { delivery, invalid } = call;
  const text = failureText(delivery);
  const data = tryParse(text);
  const code = invalid ? INVALID_PARAMS : codeOf(delivery.kind === "reply" ? delivery.status : 502);
  return rpcError(id, code, errorMessageIn(data) ?? (text || "Empty response"), data);
}

/** The sandbox's own refusal, marked so that nobody takes it for an injected fault. */
export function refusalReply(id: Id, { code, message }: Pick<SandboxError, "code" | "message">): Reply {
  const response = rpcError(id, INTERNAL_ERROR, message, { toolquake_error: code });
  return jsonReply(200, response, { "x-toolquake-error": code });
}

/** What a call comes to: the server's response, an error in its place, or trouble on the transport. */
export function showsAs(call: Call): "response" | "error" | "transport" {
  const { tool, invalid, delivery } = call;
  const { refused, error } = realReply(call);
  if (delivery.kind === "hang" || delivery.layer === "transport" || refused) return "transport";
  if (invalid === "unknown_tool" || delivery.layer === "jsonrpc" || error) return "error";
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
  if (shown === "response") return withLongIntegers(served, call);
  if (shown === "error") return jsonReply(200, errorResponse(id, call));
  if (delivery.kind !== "reply") return delivery;
  // The real server's error has the id of our own request.
  if (realReply(call).error) return { ...delivery, body: JSON.stringify(errorResponse(id, call)) };
  if (!delivery.cut) return delivery;
  // The id goes first, so that what is left still says whose reply it was.
  const response = JSON.stringify({ jsonrpc: "2.0", id, ...JSON.parse(served.body) });
  const text = delivery.whole ? `${response}\n` : cutLike(response, delivery.body);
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
