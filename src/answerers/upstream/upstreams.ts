import type { Upstream } from "../../core/contract/schema.js";
import type { Answer, Answerer, Client, Question } from "../../core/engine/answerer.js";
import { SandboxError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import { errorBody } from "../../core/replies.js";
import { endToEnd } from "./headers.js";
import type { McpUpstreams } from "./mcp.js";
import type { Outbound, UpstreamReply } from "./outbound.js";

const DEFAULT_TIMEOUT_MS = 30_000;

function speaksMcp({ protocol, url }: Upstream): boolean {
  return protocol ? protocol === "mcp" : url === undefined || /\/mcp\/?$/.test(new URL(url).pathname);
}

/** Real services, over HTTP or MCP. One that is down or too slow gives a result too: that is what really happened. */
export class Upstreams implements Answerer {
  private mcp?: Promise<McpUpstreams>;

  async answer({ tool: { contract }, request }: Question, client: Client = { headers: {} }): Promise<Answer> {
    const upstream = contract.upstream as Upstream;
    const passed = Object.entries(endToEnd(client.headers));
    const outbound: Outbound = {
      contract,
      upstream,
      via: request.via,
      input: request.arguments as JsonObject,
      longIntegers: request.long_integers,
      headers: Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
      client,
      deadline: AbortSignal.timeout(upstream.timeout_ms ?? DEFAULT_TIMEOUT_MS),
    };
    const startedMs = performance.now();
    const replying = speaksMcp(upstream)
      ? this.callMcp(outbound)
      : import("./http.js").then(({ callHttp }) => callHttp(outbound));
    const { status, output, ...origin } = await replying.catch((error): UpstreamReply => {
      if (error instanceof SandboxError) throw error;
      const status = outbound.deadline.aborted ? 504 : 502;
      return { status, output: errorBody(status), failure: status === 504 ? "timeout" : "unreachable" };
    });
    return { result: { status, output, upstream: { took_ms: Math.round(performance.now() - startedMs), ...origin } } };
  }

  async close(): Promise<void> {
    await (await this.mcp)?.close();
  }

  private async callMcp(outbound: Outbound): Promise<UpstreamReply> {
    this.mcp ??= import("./mcp.js").then(({ McpUpstreams }) => new McpUpstreams());
    return (await this.mcp).call(outbound);
  }
}
