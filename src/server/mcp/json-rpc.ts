import { fieldOf, type Json, type JsonObject, utf8Text } from "../../core/json.js";
import { type LongIntegers, longIntegersIn } from "../../core/long-integers.js";
import { recordable } from "../body.js";

const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** What the protocol's own keys in `_meta` start with. */
export const PROTOCOL_KEYS = "io.modelcontextprotocol/";

const MAX_BATCH = 100;

/** Undefined for a notification, and where none could be read. */
export type Id = string | number | undefined;

export function idOf(message: Json | undefined, field = "id"): Id {
  const id = fieldOf(message, field);
  return typeof id === "string" || typeof id === "number" ? id : undefined;
}

export function rpcError(id: Id, code: number, message: string, data?: Json): JsonObject {
  return { jsonrpc: "2.0", ...(id !== undefined && { id }), error: { code, message, ...(data && { data }) } };
}

export interface RpcMessage {
  value: Json;
  /** Those in its arguments. */
  long_integers?: LongIntegers;
}

function messageAt(pointer: string, value: Json, long: [pointer: string, digits: string][]): RpcMessage {
  const start = `${pointer}/params/arguments`;
  const own = long.filter(([at]) => at.startsWith(`${start}/`)).map(([at, digits]) => [at.slice(start.length), digits]);
  return own.length > 0 ? { value, long_integers: Object.fromEntries(own) } : { value };
}

/** One message or a batch, which revision 2025-03-26 allows; or the error that answers these bytes. */
export function readMessages(bytes: Buffer): { messages: RpcMessage[]; batch: boolean } | { error: JsonObject } {
  const text = utf8Text(bytes) ?? "";
  const value = recordable(text);
  if (value === undefined) return { error: rpcError(undefined, PARSE_ERROR, "The message is not JSON in UTF-8.") };
  const long = Object.entries(longIntegersIn(text, value) ?? {});
  if (!Array.isArray(value)) return { messages: [messageAt("", value, long)], batch: false };
  return value.length > 0 && value.length <= MAX_BATCH
    ? { messages: value.map((one, index) => messageAt(`/${index}`, one, long)), batch: true }
    : { error: rpcError(undefined, INVALID_REQUEST, `A batch holds 1 to ${MAX_BATCH} messages.`) };
}
