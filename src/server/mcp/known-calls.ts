// Making the official server for a call costs several times what the call does, and a client's calls of one tool
// differ in nothing that it checks. So it is asked about the first of each form, and the rest go without it.
import { SERVER_INFO_META_KEY } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import { isObject, type Json, type JsonObject } from "../../core/json.js";
import { jsonReply } from "../../core/replies.js";
import { type Call, originOf } from "../../core/trace.js";
import type { Reply } from "../../core/wire.js";
import { PROTOCOL_KEYS } from "./json-rpc.js";
import { resultOf } from "./result.js";
import { SERVER_INFO } from "./server.js";

/** Before revision 2026-07-28, or from it on. */
export type Era = "legacy" | "modern";

const CHECKED_HEADERS = ["accept", "content-type", "mcp-protocol-version", "mcp-method", "mcp-name"];
const MAX_KNOWN_CHARS = 2 ** 20;
const MODERN_FIELDS = { resultType: "complete", _meta: { [SERVER_INFO_META_KEY]: SERVER_INFO } };

const isId = (value: Json | undefined): boolean => typeof value === "string" || Number.isSafeInteger(value);

/** The forms of the calls that the official server has let through. */
export function knownForms(): LRUCache<string, Era> {
  return new LRUCache({ maxSize: MAX_KNOWN_CHARS, sizeCalculation: (_, form) => form.length });
}

/** All of a call that the official server checks, but for its ids, which are checked here. Nothing for another message. */
export function formOf({ id, params, ...message }: JsonObject, headers: Record<string, string>): string | undefined {
  if (message.method !== "tools/call" || !isId(id) || !isObject(params)) return undefined;
  const { arguments: _, _meta = {}, ...others } = params;
  if (!isObject(_meta) || ("progressToken" in _meta && !isId(_meta.progressToken))) return undefined;
  const envelope = Object.entries(_meta).filter(([name]) => name.startsWith(PROTOCOL_KEYS));
  return JSON.stringify([message, others, envelope, CHECKED_HEADERS.map((name) => headers[name])]);
}

/** What the official server would send. Nothing for a real MCP server's result, which it must check and may reshape. */
export function responseTo(id: Json, call: Call, era: Era): Reply | undefined {
  const { content, mcp } = originOf(call.result) ?? {};
  if (content || mcp) return undefined;
  const result = resultOf(call);
  return jsonReply(200, {
    result: era === "modern" ? Object.assign(result, MODERN_FIELDS) : result,
    jsonrpc: "2.0",
    id,
  });
}
