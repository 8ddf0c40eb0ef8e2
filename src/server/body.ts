import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { BoundedBytes } from "../core/bounded-bytes.js";
import { cutBelow, type Json, tryParse, utf8Text } from "../core/json.js";
import { MAX_BODY_BYTES, MAX_JSON_DEPTH } from "../core/limits.js";
import { longIntegersIn } from "../core/long-integers.js";
import type { CallRequest } from "../core/wire.js";
import { unpacked } from "../network/encoding.js";

/** The arguments, or why there are none. */
export type ParsedArguments = Pick<CallRequest, "arguments" | "long_integers" | "unreadable">;

export const TOO_LARGE: ParsedArguments = { arguments: null, unreadable: "too_large" };

const KEPT_CHARS = 2000;
/** Many clients read no reply until they have sent it all, so a refused body is read on. But not for ever. */
const MAX_DISCARDED_BYTES = 16 * MAX_BODY_BYTES;

let turnEnds: Promise<void> | undefined;

/** Once every socket has been read. Calls then take each step together, on warm processor caches: a sixth quicker. */
function endOfTurn(): Promise<void> {
  turnEnds ??= setImmediate().then(() => {
    turnEnds = undefined;
  });
  return turnEnds;
}

/** Unpacked. Nothing where the body is over the limit, as soon as that is known. Rejects where the client leaves first. */
export async function readBody(request: IncomingMessage, limit = MAX_BODY_BYTES): Promise<Buffer | undefined> {
  await endOfTurn();
  const { complete, readableLength, headers } = request;
  // Most bodies come with their headers, and listening for one costs a twentieth of a call.
  const body = complete && readableLength <= limit ? request.read(readableLength) : await gathered(request, limit);
  return unpacked(body === null ? Buffer.alloc(0) : body, headers["content-encoding"]);
}

function gathered(request: IncomingMessage, limit: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > limit) resolve(undefined);
    const body = new BoundedBytes(limit);
    const take = (piece: Buffer): void => {
      if (!body.add(piece)) resolve(undefined);
      if (body.length > MAX_DISCARDED_BYTES) request.destroy();
    };
    const stopWatching = finished(request.on("data", take), (error) => {
      if (error) return reject(error);
      // A request lives for as long as its reply waits, and its listeners would keep the body.
      request.off("data", take);
      stopWatching();
      void endOfTurn().then(() => resolve(body.bytes));
    });
  });
}

/** No body at all is no arguments. */
export function readJson(body: Buffer | undefined): ParsedArguments {
  if (!body) return TOO_LARGE;
  if (body.length === 0) return { arguments: {} };
  const text = utf8Text(body) ?? "";
  if (cutBelow(text, MAX_JSON_DEPTH) !== text) return { arguments: null, unreadable: "too_deep" };
  const value = recordable(text);
  if (value === undefined) return { arguments: body.toString("utf8", 0, KEPT_CHARS), unreadable: "not_json" };
  const long_integers = longIntegersIn(text, value);
  return long_integers ? { arguments: value, long_integers } : { arguments: value };
}

/** 1e999 parses to Infinity, which the record cannot hold: the engine must see what a replay will. */
export function recordable(json: string): Json | undefined {
  const value = tryParse(json);
  return value !== undefined && /\d[eE]\+?\d{3}|(?<!\d)\d{200}/.test(json) ? JSON.parse(JSON.stringify(value)) : value;
}
