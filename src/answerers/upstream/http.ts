import { SandboxError } from "../../core/errors.js";
import { tryParse, utf8Text } from "../../core/json.js";
import { MAX_BODY_BYTES } from "../../core/limits.js";
import { bytesOf } from "../../network/body.js";
import { type HttpRequest, jsonBody, requestOf } from "./http-request.js";
import type { Outbound, UpstreamReply } from "./outbound.js";

/** The headers that tell a client what to do next. Cookies are credentials, and stay out of the record. */
const PASSED_BACK = /^(retry-after|location|link|etag|last-modified|www-authenticate|(x-)?ratelimit.*|x-total-count)$/;

/** With a route, the upstream's URL is the base of its path. Without, the arguments are posted to that URL. */
export async function callHttp(outbound: Outbound): Promise<UpstreamReply> {
  const { contract, upstream, input, headers, asSent, deadline } = outbound;
  const { http } = contract;
  const request: HttpRequest = asSent
    ? { ...asSent, headers: asSent.contentType ? { "content-type": asSent.contentType } : {} }
    : http
      ? requestOf(http, input)
      : { target: "", ...jsonBody(input) };
  const method = http?.method ?? "POST";
  const response = await fetch(http ? join(upstream.url as string, request.target) : (upstream.url as string), {
    method,
    headers: { accept: "application/json, */*;q=0.8", ...headers, ...request.headers },
    body: method === "GET" || method === "HEAD" ? undefined : (request.body as BodyInit),
    redirect: "manual",
    signal: deadline,
  });

  const text = await textOf(response);
  const output = tryParse(text);
  const passed = [...response.headers].filter(
    ([name, value]) =>
      (PASSED_BACK.test(name) || (name === "content-type" && output === undefined)) && /^[\t -~]*$/.test(value),
  );
  return {
    status: Math.min(response.status, 599),
    ...(output === undefined ? { output: text, text: true } : { output }),
    ...(passed.length > 0 && { headers: Object.fromEntries(passed) }),
    ...(output !== undefined && /[:,[]\s*-?\d{16}/.test(text) && { exact: text }),
  };
}

function join(base: string, target: string): URL {
  const { origin, pathname, searchParams } = new URL(base);
  const url = new URL(`${origin}${pathname.replace(/\/$/, "")}${target}`);
  for (const [name, value] of searchParams) url.searchParams.append(name, value);
  return url;
}

async function textOf(response: Response): Promise<string> {
  const bytes = await bytesOf(response.body, MAX_BODY_BYTES);
  if (!bytes) throw new SandboxError("reply_too_large", "The upstream's reply is over the limit of 8 MiB.", 502);
  const text = utf8Text(bytes);
  if (text !== undefined) return text;
  throw new SandboxError("reply_not_text", "The upstream's reply is not UTF-8 text, so it cannot be recorded.", 502);
}
