import { placeOf, type Route } from "../../core/contract/route.js";
import { asText } from "../../core/contract/template.js";
import { SandboxError } from "../../core/errors.js";
import { isObject, type Json, type JsonObject, tryParse } from "../../core/json.js";
import { MAX_BODY_BYTES } from "../../core/limits.js";
import type { Answer, Outbound } from "./outbound.js";

/** The headers that tell a client what to do next. Cookies are credentials, and stay out of the record. */
const PASSED_BACK = /^(retry-after|location|link|etag|last-modified|www-authenticate|(x-)?ratelimit.*|x-total-count)$/;

interface HttpRequest {
  target: string;
  headers: Record<string, string>;
  body?: string | Buffer | URLSearchParams;
}

/** With a route, the upstream's URL is the base of its path. Without, the arguments are posted to that URL. */
export async function callHttp({
  contract: { http },
  upstream,
  input,
  headers,
  asSent,
  deadline,
}: Outbound): Promise<Answer> {
  const request: HttpRequest = asSent
    ? { ...asSent, headers: asSent.contentType ? { "content-type": asSent.contentType } : {} }
    : http
      ? requestOf(http, input)
      : { target: "", ...jsonBody(input) };
  const method = http?.method ?? "POST";
  const response = await fetch(http ? join(upstream.url as string, request.target) : (upstream.url as string), {
    method,
    headers: { accept: "application/json, */*;q=0.8", ...headers, ...request.headers },
    body: method === "GET" || method === "HEAD" ? undefined : request.body,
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
    ...(output === undefined ? { output: text, text: true } : { output: JSON.parse(JSON.stringify(output)) }),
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

function jsonBody(value: Json): Omit<HttpRequest, "target"> {
  return { headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

function formOf(fields: [string, Json][]): URLSearchParams {
  return new URLSearchParams(
    fields.flatMap(([name, value]) => [value].flat().map((item): [string, string] => [name, asText(item)])),
  );
}

function requestOf(route: Route, input: JsonObject): HttpRequest {
  const at = (place: string): [string, Json][] =>
    Object.entries(input).filter(([name]) => placeOf(route, name) === place);
  const path = route.path.replace(/\{([^{}]+)\}/g, (_, name) => encodeURIComponent(asText(input[name] ?? null)));
  if (/\/\.\.?(\/|$)|\/\//.test(path) || (path.endsWith("/") && !route.path.endsWith("/"))) {
    throw new SandboxError(
      "bad_path_argument",
      'A path argument is empty, "." or "..", and would reach another route.',
      400,
    );
  }
  const query = String(formOf(at("query")));
  const fields = route.body === undefined ? Object.fromEntries(at("body")) : input[route.body];
  const sendsBody = fields !== undefined && (at("body").length > 0 || ["POST", "PUT", "PATCH"].includes(route.method));
  const content = !sendsBody
    ? undefined
    : route.form && isObject(fields)
      ? { headers: {}, body: formOf(Object.entries(fields)) }
      : jsonBody(fields);
  const headers = at("header").map(([name, value]) => [name.toLowerCase(), asText(value)]);
  if (headers.some(([, value]) => !/^[\t -~]*$/.test(value as string))) {
    throw new SandboxError(
      "bad_header_argument",
      "An argument that travels as a header must be plain ASCII text on one line.",
      400,
    );
  }
  return {
    target: query ? `${path}?${query}` : path,
    body: content?.body,
    headers: { ...content?.headers, ...Object.fromEntries(headers) },
  };
}

async function textOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES)
      throw new SandboxError("reply_too_large", "The upstream's reply is over the limit of 8 MiB.", 502);
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new SandboxError("reply_not_text", "The upstream's reply is not UTF-8 text, so it cannot be recorded.", 502);
  }
}
