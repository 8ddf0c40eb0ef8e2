import { setTimeout } from "node:timers/promises";
import type { Contract, Upstream } from "../../core/contract/schema.js";
import type { Answer, Answerer, Client, Question } from "../../core/engine/answerer.js";
import { SandboxError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import { errorBody } from "../../core/replies.js";
import type { Reply } from "../../core/wire.js";
import { endToEnd } from "./headers.js";
import type { McpUpstreams } from "./mcp.js";
import { type Contact, type Outbound, timeoutOf, type UpstreamReply } from "./outbound.js";

/** A client can connect to the sandbox and list its tools though the real server is silent. */
const CHALLENGE_WAIT_MS = 5000;

function speaksMcp({ protocol, url }: Upstream): boolean {
  return protocol ? protocol === "mcp" : url === undefined || /\/mcp\/?$/.test(new URL(url).pathname);
}

function contactOf(contract: Contract, client: Client): Contact {
  const upstream = contract.upstream as Upstream;
  const headers = Object.entries(endToEnd(client.headers)).map(([name, value]) => [name, String(value)]);
  const deadline = AbortSignal.timeout(timeoutOf(upstream));
  return { contract, upstream, headers: Object.fromEntries(headers), client, deadline };
}

/** Real services, over HTTP or MCP. One that is down or too slow gives a result too: that is what really happened. */
export class Upstreams implements Answerer {
  private mcp?: Promise<McpUpstreams>;

  async answer({ tool: { contract }, request, faults }: Question, client: Client = { headers: {} }): Promise<Answer> {
    const outbound: Outbound = {
      ...contactOf(contract, client),
      via: request.via,
      input: request.arguments as JsonObject,
      longIntegers: request.long_integers,
      faults,
    };
    const startedMs = performance.now();
    const replying = speaksMcp(outbound.upstream)
      ? this.mcpServers().then((servers) => servers.call(outbound))
      : import("./http.js").then(({ callHttp }) => callHttp(outbound));
    const { status, output, ...origin } = await replying.catch((error): UpstreamReply => {
      if (error instanceof SandboxError) throw error;
      const status = outbound.deadline.aborted ? 504 : 502;
      return { status, output: errorBody(status), failure: status === 504 ? "timeout" : "unreachable" };
    });
    return { result: { status, output, upstream: { took_ms: Math.round(performance.now() - startedMs), ...origin } } };
  }

  async challenge(contract: Contract, step: string, client: Client): Promise<Reply | undefined> {
    const contact = contactOf(contract, client);
    if (!contact.upstream.url || !speaksMcp(contact.upstream)) return undefined;
    const asking = (await this.mcpServers()).challenge(contact, step);
    return Promise.race([asking, setTimeout(CHALLENGE_WAIT_MS, undefined, { ref: false })]);
  }

  async close(): Promise<void> {
    await (await this.mcp)?.close();
  }

  private mcpServers(): Promise<McpUpstreams> {
    this.mcp ??= import("./mcp.js").then(({ McpUpstreams }) => new McpUpstreams());
    return this.mcp;
  }
}
