import { BUILT_IN_TOOLS, MCP_CONNECT, MCP_LIST_TOOLS } from "../../core/contract/schema.js";
import { deeperThan, fieldOf, type Json, tryParse } from "../../core/json.js";
import { MAX_JSON_DEPTH } from "../../core/limits.js";
import type { Reply } from "../../core/wire.js";
import type { Arrival, LiveTrace } from "../../sandbox/live-trace.js";
import type { PendingReply } from "../../sandbox/reply-schedule.js";
import type { Observer, TraceLabel } from "../../sandbox/sandbox.js";
import { Latch } from "../../sandbox/waits.js";

/** A transport's way into the sandbox. */
export interface McpConnection {
  label: TraceLabel;
  observer: Observer;
  find(label: TraceLabel): Promise<LiveTrace>;
  call(trace: LiveTrace, arrival: Arrival): Promise<PendingReply>;
}

const MAX_NAME_CHARS = 200;
const STEPS = new Map<Json | undefined, string>([
  ["initialize", MCP_CONNECT],
  ["server/discover", MCP_CONNECT],
  ["tools/list", MCP_LIST_TOOLS],
]);

/** One JSON-RPC request, and what the sandbox made of it. */
export class McpRequest {
  pending?: PendingReply;
  /** Why the sandbox could not take it. */
  failure?: unknown;
  /** Opens once it has its place in the trace, or needs none. */
  readonly admitted = new Latch();

  constructor(
    private readonly connection: McpConnection,
    private readonly request: Json,
  ) {}

  trace(): Promise<LiveTrace> {
    const inMeta = fieldOf(fieldOf(fieldOf(this.request, "params"), "_meta"), "traceparent");
    const { label } = this.connection;
    const traceparent = typeof inMeta === "string" ? inMeta : label.traceparent;
    return this.noting(this.connection.find({ ...label, traceparent }));
  }

  callTool(name: string): Promise<PendingReply> {
    // The sandbox's own names are no tools of the agent's, and are recorded as any other miss.
    const tool = BUILT_IN_TOOLS.includes(name) ? `tools/call ${name}` : name.slice(0, MAX_NAME_CHARS);
    const given = fieldOf(fieldOf(this.request, "params"), "arguments") ?? {};
    if (deeperThan(given, MAX_JSON_DEPTH)) return this.call({ tool, arguments: null, unreadable: "too_deep" });
    return this.call({ tool, arguments: given });
  }

  /** Connecting and listing are calls only where a rule names them: a fault there stops most clients dead. */
  async meetRules(served: Reply): Promise<void> {
    const step = STEPS.get(fieldOf(this.request, "method"));
    if (!step || fieldOf(tryParse(served.body), "result") === undefined) return;
    try {
      if ((await this.trace()).world.target(step)?.rules.length) await this.call({ tool: step, arguments: {} });
    } catch {
      // It is noted as the failure.
    }
  }

  private async call(arrival: Omit<Arrival, "via">): Promise<PendingReply> {
    const calling = this.connection.call(await this.trace(), { ...arrival, via: "mcp" });
    this.admitted.open();
    this.pending = await this.noting(calling);
    return this.pending;
  }

  private noting<T>(work: Promise<T>): Promise<T> {
    return work.catch((error) => {
      this.failure = error;
      throw error;
    });
  }
}
