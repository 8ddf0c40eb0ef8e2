// What a real MCP server said, as a result. `mcp` keeps what the sandbox's own MCP endpoint needs to say it again.
import type { ProtocolError } from "@modelcontextprotocol/client";
import { fieldOf, isObject, type Json, type JsonObject, sameJson, tryParse, withoutField } from "../../core/json.js";
import { MAX_BODY_BYTES } from "../../core/limits.js";
import { longIntegersIn } from "../../core/long-integers.js";
import { errorBody } from "../../core/replies.js";
import { bytesOf } from "../../network/body.js";
import type { UpstreamReply } from "./outbound.js";

const CLIENT_MISTAKES: Record<number, number> = { [-32602]: 400, [-32601]: 404 };
/** The others are about our own session, or may be secrets. */
const PASSED_BACK = /^(content-type|retry-after|www-authenticate|(x-)?ratelimit.*)$/;

/** An error status in place of a response. The package would drop its headers, which say what to do next. */
export class HttpRefusal extends Error {
  private constructor(
    readonly reply: UpstreamReply,
    readonly text: string,
  ) {
    super("refused");
  }

  static async of(response: Response): Promise<HttpRefusal> {
    const text = (await bytesOf(response.body, MAX_BODY_BYTES))?.toString() ?? "";
    const output = tryParse(text);
    const error = fieldOf(output, "jsonrpc") && fieldOf(output, "error");
    const headers = [...response.headers].filter(([name, value]) => PASSED_BACK.test(name) && /^[\t -~]*$/.test(value));
    const reply: UpstreamReply = {
      status: Math.min(response.status, 599),
      ...(output === undefined ? { output: text, text: true } : { output, exact: text }),
      headers: Object.fromEntries(headers),
      mcp: { refused: true, ...(isObject(error) && { error }) },
    };
    return new HttpRefusal(reply, text);
  }

  /** While it connects, the package wraps one in an error of its own. */
  static in(error: unknown): HttpRefusal | undefined {
    return [error, (error as Error).cause].find((one) => one instanceof HttpRefusal);
  }
}

export function replyOfError({ code, message, data }: ProtocolError): UpstreamReply {
  const status = CLIENT_MISTAKES[code] ?? 500;
  const error = fieldOf(data as Json, "as_sent") ?? { code, message };
  return { status, output: errorBody(status, message), mcp: { error } };
}

export function replyOfResult({ content: given, _meta, ...fields }: JsonObject): UpstreamReply {
  const content = (given ?? []) as Json[];
  const text = content.flatMap((block) => fieldOf(block, "text") ?? []).join("\n");
  // The newest revision signs each result, and the agent's server is the sandbox.
  const meta = isObject(_meta) ? withoutField(_meta, "io.modelcontextprotocol/serverInfo") : {};
  const said = { content, mcp: { result: { ...fields, ...(Object.keys(meta).length > 0 && { _meta: meta }) } } };
  // MCP gives a tool's failure no status. It is the tool's own answer, so not a 5xx.
  if (fields.isError) return { status: 400, output: errorBody(400, text), ...said };
  const spelled = tryParse(text);
  const output = fields.structuredContent ?? spelled;
  if (output === undefined) return { status: 200, output: text, text: true, ...said };
  // The package has rounded those in `structuredContent`, but the text that repeats it still has their digits.
  const hasDigits = sameJson(spelled, output) && longIntegersIn(text, output);
  return { status: 200, output, ...(hasDigits && { exact: text }), ...said };
}
