import type { IncomingMessage } from "node:http";
import { setImmediate } from "node:timers/promises";
import { tryParse } from "../core/json.js";
import { MAX_BODY_BYTES, MAX_JSON_DEPTH } from "../core/limits.js";
import type { CallRequest } from "../core/wire.js";

/** The arguments, or why there are none. */
export type Reading = Pick<CallRequest, "arguments" | "unreadable">;

export const TOO_LARGE: Reading = { arguments: null, unreadable: "too_large" };

const KEPT_CHARS = 2000;
/** Many clients read no reply until they have sent it all, so a refused body is read on. But not for ever. */
const MAX_DISCARDED_BYTES = 16 * MAX_BODY_BYTES;
const utf8 = new TextDecoder("utf-8", { fatal: true });

let turnEnds: Promise<void> | undefined;

/** Once every socket has been read. Calls then take each step together, on warm processor caches: a sixth quicker. */
function endOfTurn(): Promise<void> {
  turnEnds ??= setImmediate().then(() => {
    turnEnds = undefined;
  });
  return turnEnds;
}

/** Nothing where the body is over the limit, as soon as that is known. Rejects where the client leaves first. */
export function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const tooLarge = Number(request.headers["content-length"]) > MAX_BODY_BYTES;
    if (tooLarge) resolve(undefined);
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (!tooLarge && bytes <= MAX_BODY_BYTES) chunks.push(chunk);
      else resolve(undefined);
      if (bytes > MAX_DISCARDED_BYTES) request.destroy();
    });
    request.on("end", () => endOfTurn().then(() => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))));
    request.on("error", reject);
  });
}

/** No body at all is no arguments. */
export function readJson(body: Buffer | undefined): Reading {
  if (!body) return TOO_LARGE;
  if (body.length === 0) return { arguments: {} };
  let text = "";
  try {
    text = utf8.decode(body);
  } catch {}
  if (nestsDeeper(text, MAX_JSON_DEPTH)) return { arguments: null, unreadable: "too_deep" };
  const value = tryParse(text);
  if (value === undefined) return { arguments: body.toString("utf8", 0, KEPT_CHARS), unreadable: "not_json" };
  // 1e999 parses to Infinity, which the record cannot hold: the engine must see what a replay will.
  return { arguments: /\d[eE]\+?\d{3}|\d{300}/.test(text) ? JSON.parse(JSON.stringify(value)) : value };
}

/** By the text, since parsing millions of levels only to refuse them would hold up every other call for seconds. */
function nestsDeeper(json: string, levels: number): boolean {
  if (json.length <= levels || !/^\s*[[{]/.test(json)) return false;
  let [depth, inString] = [0, false];
  for (let at = 0; at < json.length && depth <= levels; at++) {
    const char = json[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "[" || char === "{") depth++;
    else if (char === "]" || char === "}") depth--;
  }
  return depth > levels;
}
