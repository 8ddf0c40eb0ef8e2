// A delivery as the result of `tools/call`.
import { fieldOf, isObject, type Json, type JsonObject, sameJson, tryParse } from "../../core/json.js";
import { exactJson, longIntegersIn } from "../../core/long-integers.js";
import { errorBody } from "../../core/replies.js";
import { type Call, originOf, succeeded } from "../../core/trace.js";
import type { Delivery, Reply } from "../../core/wire.js";

const textContent = (text: string): Json[] => [{ type: "text", text }];

/** Headers have no place in a result, so what they said goes into the text. */
export function failureText(delivery: Delivery): string {
  if (delivery.kind !== "reply") return JSON.stringify(errorBody(502, "Connection reset by peer"));
  const { status, body, headers, binary } = delivery;
  if (binary) return `HTTP ${status}`;
  const parsed = tryParse(body);
  const retry_after_s = Number(headers["retry-after"]);
  if (isObject(parsed)) return retry_after_s >= 0 ? JSON.stringify({ ...parsed, retry_after_s }) : body;
  return status < 300 ? body : `HTTP ${status}: ${body}`;
}

/** An error of ours never has `structuredContent`, which older clients would validate and so mask it. */
export function resultOf({ tool, delivery, result }: Call): JsonObject {
  if (delivery.kind !== "reply") return { content: textContent(failureText(delivery)), isError: true };
  const { status, headers, body, layer, binary } = delivery;
  if (layer === "result" && status < 300 && body === "") return { content: [] };
  const { content, text, mcp } = originOf(result) ?? {};
  // A real server's own result, unless a fault or a quarantine has changed the output that it spells out.
  const own = content && sameJson(text ? body : tryParse(body), result?.output) ? content : undefined;
  if (own && isObject(mcp?.result) && !layer) return { ...mcp.result, content: own };
  if (!succeeded({ status, output: null }) || layer === "result")
    return { content: own ?? textContent(failureText(delivery)), isError: true };
  if (binary) return { content: [binaryContent(tool, delivery)] };
  // A 202 or a 303 may say all that it has to say in this header.
  const said = body === "" && headers.location ? JSON.stringify({ location: headers.location }) : body;
  const output = tryParse(said);
  const _meta = fieldOf(mcp?.result, "_meta");
  return {
    content: own ?? textContent(said),
    ...(isObject(output) && { structuredContent: output }),
    ...(_meta && { _meta }),
  };
}

function binaryContent(tool: string, { headers, body }: Reply): Json {
  const mimeType = (headers["content-type"] ?? "").replace(/\s*;.*/, "").toLowerCase();
  const type = /^(image|audio)\//.exec(mimeType)?.[1];
  if (type) return { type, mimeType, data: body };
  return { type: "resource", resource: { uri: `tool:${encodeURIComponent(tool)}`, mimeType, blob: body } };
}

/** The response, with the digits that `structuredContent` lost when the delivery was parsed. */
export function withLongIntegers(served: Reply, { delivery, result }: Call): Reply {
  if (delivery.kind !== "reply" || !originOf(result)?.exact) return served;
  const long = longIntegersIn(delivery.body, tryParse(delivery.body) ?? null, "/result/structuredContent");
  return long ? { ...served, body: exactJson(JSON.parse(served.body), long) } : served;
}
