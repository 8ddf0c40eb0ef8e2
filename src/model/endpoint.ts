// OpenAI's chat completions, as far as we need them.

import { messageOf } from "../core/errors.js";
import { atPointer, fieldOf, type Json, tryParse } from "../core/json.js";
import type { ModelReply } from "../core/model-reply.js";
import { retryAfterMs } from "../core/time.js";
import { escapeRegex, exactDuration, quoted } from "../core/words.js";
import { bytesOf } from "../network/body.js";

const MAX_REPLY_BYTES = 256 * 2 ** 10;
/** Local servers take any key, and one such as "1" or "none" must not be cut out of the scores. */
const MIN_SECRET_CHARS = 8;

export interface Endpoint {
  /** Whom the model plays. It names the flags and the key: `--judge-url`, `TOOLQUAKE_JUDGE_KEY`. */
  role: string;
  /** The API's base, such as https://api.openai.com/v1, or its chat completions route. */
  url: string;
  model: string;
  key?: string;
  timeoutMs: number;
}

function routeOf(base: string): URL {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "")}/chat/completions`;
  return url;
}

/** Never throws, and never gives the key back: some endpoints repeat it in their errors. */
export async function post(
  { role, url, model, key, timeoutMs }: Endpoint,
  request: object,
  stop?: AbortSignal,
): Promise<ModelReply & { retryAfterMs?: number }> {
  const timeout = AbortSignal.timeout(Math.ceil(timeoutMs));
  try {
    const response = await fetch(routeOf(url), {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, temperature: 0, ...request }),
      redirect: "manual",
      signal: stop ? AbortSignal.any([timeout, stop]) : timeout,
    });
    const { status, headers } = response;
    const isSecret = !response.ok || (key?.length ?? 0) >= MIN_SECRET_CHARS;
    const body = withoutKey(await textOf(response), isSecret ? key : undefined);
    if (response.ok) return { status, body };
    const waitMs = retryAfterMs(headers.get("retry-after"), Date.now());
    return { status, body, problem: refusalOf(role, status, body), retryAfterMs: waitMs };
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    const broke = `the request failed (${messageOf(cause) || (cause as NodeJS.ErrnoException).code})`;
    const problem = timeout.aborted ? `no reply came within ${exactDuration(timeoutMs)} (--${role}-timeout-s)` : broke;
    return { status: null, body: "", problem: withoutKey(problem, key) };
  }
}

/** The model's words. Throws where they are missing or not whole. */
export function contentOf(body: string): string {
  const choice = atPointer(tryParse(body) ?? null, "/choices/0") ?? null;
  if (choice === null) throw new Error(`it is not a chat completion: ${quoted(body)}`);
  if (fieldOf(choice, "finish_reason") === "length") throw new Error("it was cut off at the model's token limit");
  const content = atPointer(choice, "/message/content");
  const parts = Array.isArray(content) ? content.map((part) => fieldOf(part, "text")) : [content];
  return parts.filter((part) => typeof part === "string").join("");
}

async function textOf(response: Response): Promise<string> {
  const bytes = await bytesOf(response, MAX_REPLY_BYTES);
  if (!bytes) throw new Error(`the reply is over the limit of ${MAX_REPLY_BYTES / 2 ** 10} KiB`);
  return new TextDecoder().decode(bytes);
}

function withoutKey(text: string, key?: string): string {
  if (!key) return text;
  const inJson = JSON.stringify(key).slice(1, -1);
  const spellings = [key, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(key)];
  return text.replace(new RegExp(spellings.map(escapeRegex).join("|"), "g"), "[key]");
}

function refusalOf(role: string, status: number, body: string): string {
  if (status < 400) return `HTTP ${status}: a redirect is not followed. Give --${role}-url the final address`;
  const error: Json = fieldOf(tryParse(body), "error") ?? body;
  const said = body.trim() && `: ${quoted(fieldOf(error, "message") ?? error)}`;
  if (status === 401 || status === 403) return `HTTP ${status}${said}. Check TOOLQUAKE_${role.toUpperCase()}_KEY`;
  return `HTTP ${status}${said}${status === 404 ? `. Check --${role}-model, and that --${role}-url ends as in /v1` : ""}`;
}
