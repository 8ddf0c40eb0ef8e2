import type { IncomingHttpHeaders } from "node:http";
import type { Contract, Upstream } from "../../core/contract/schema.js";
import { SandboxError } from "../../core/errors.js";
import { deeperThan, type JsonObject, sameJson } from "../../core/json.js";
import { MAX_JSON_DEPTH } from "../../core/limits.js";
import { errorBody } from "../../core/replies.js";
import type { Result } from "../../core/trace.js";
import type { CallRequest } from "../../core/wire.js";
import { callHttp } from "./http.js";
import type { McpUpstreams } from "./mcp.js";
import type { Answer, Outbound } from "./outbound.js";

export interface Original {
  headers: IncomingHttpHeaders;
  /** Where the call came by the contract's own route: its path with the query, and its body. */
  route?: { target: string; body: Buffer };
}

const DEFAULT_TIMEOUT_MS = 30_000;

/** These describe the client's connection to us, not the call. */
const NOT_PASSED_ON =
  /^(host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|origin|accept|accept-encoding|x-trace-id|last-event-id|(content|proxy|mcp|sec)-.*)$/;

function speaksMcp({ protocol, url }: Upstream): boolean {
  return protocol ? protocol === "mcp" : url === undefined || /\/mcp\/?$/.test(new URL(url).pathname);
}

/** The real services that the local files name. No other is ever contacted, whatever a stored setup says. */
export class Upstreams {
  private readonly allowed: Map<string, Upstream | undefined>;
  private mcp?: Promise<McpUpstreams>;

  constructor(local: Contract[]) {
    this.allowed = new Map(local.map(({ tool_name, upstream }) => [tool_name, upstream]));
  }

  /** A service that is down or too slow gives a result too: that is what really happened. */
  async forward(
    contract: Contract,
    call: Pick<CallRequest, "arguments">,
    original?: Original,
  ): Promise<Result | SandboxError> {
    const upstream = this.allowed.get(contract.tool_name);
    if (!upstream || !sameJson(upstream, contract.upstream)) {
      const detail = `This trace's upstream for ${contract.tool_name} is not the one in the local files. Use a new trace id.`;
      return new SandboxError("upstream_not_allowed", detail, 502);
    }
    const passed = Object.entries(original?.headers ?? {}).filter(([name]) => !NOT_PASSED_ON.test(name));
    const timeoutMs = upstream.timeout_ms ?? DEFAULT_TIMEOUT_MS;
    const outbound: Outbound = {
      contract,
      upstream,
      input: call.arguments as JsonObject,
      headers: Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
      asSent: original?.route && { ...original.route, contentType: original.headers["content-type"] },
      deadline: AbortSignal.timeout(timeoutMs),
    };
    const startedMs = performance.now();
    const timed = ({ status, output, ...rest }: Answer): Result => ({
      status,
      output,
      upstream: { took_ms: Math.round(performance.now() - startedMs), ...rest },
    });
    try {
      const answer = await (speaksMcp(upstream) ? this.callMcp(outbound) : callHttp(outbound));
      // Through JSON, so that the engine sees just what a replay will.
      if (!deeperThan(answer.output, MAX_JSON_DEPTH)) return timed(JSON.parse(JSON.stringify(answer)));
      return new SandboxError(
        "json_too_deep",
        `The upstream's reply is nested over the limit of ${MAX_JSON_DEPTH} deep.`,
        502,
      );
    } catch (error) {
      if (error instanceof SandboxError) return error;
      const status = outbound.deadline.aborted ? 504 : 502;
      return timed({ status, output: errorBody(status), failure: status === 504 ? "timeout" : "unreachable" });
    }
  }

  async close(): Promise<void> {
    await (await this.mcp)?.close();
  }

  private async callMcp(outbound: Outbound): Promise<Answer> {
    this.mcp ??= import("./mcp.js").then(({ McpUpstreams }) => new McpUpstreams());
    return (await this.mcp).call(outbound);
  }
}
