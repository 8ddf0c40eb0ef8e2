import { MCP_CONNECT, MCP_LIST_TOOLS } from "../../core/contract/schema.js";
import { deeperThan, fieldOf, type Json } from "../../core/json.js";
import { MAX_JSON_DEPTH } from "../../core/limits.js";
import type { Ticket } from "../../sandbox/departures.js";
import type { Arrival, LiveTrace } from "../../sandbox/live-trace.js";
import type { Label } from "../../sandbox/sandbox.js";

/** A transport's way into the sandbox. */
export interface Desk {
  label: Label;
  find(label: Label): Promise<LiveTrace>;
  call(trace: LiveTrace, arrival: Arrival): Promise<Ticket>;
}

const STEPS = new Map<Json | undefined, string>([
  ["initialize", MCP_CONNECT],
  ["server/discover", MCP_CONNECT],
  ["tools/list", MCP_LIST_TOOLS],
]);

/** One JSON-RPC request, and what the sandbox made of it. */
export class Visit {
  ticket?: Ticket;
  /** Why the sandbox could not take it. */
  failure?: unknown;

  constructor(
    private readonly desk: Desk,
    private readonly request: Json,
  ) {}

  trace(): Promise<LiveTrace> {
    const inMeta = fieldOf(fieldOf(fieldOf(this.request, "params"), "_meta"), "traceparent");
    const { label } = this.desk;
    return this.noting(
      this.desk.find({ ...label, traceparent: typeof inMeta === "string" ? inMeta : label.traceparent }),
    );
  }

  async call(tool: string): Promise<Ticket> {
    const given = fieldOf(fieldOf(this.request, "params"), "arguments") ?? {};
    const reading = deeperThan(given, MAX_JSON_DEPTH)
      ? { arguments: null, unreadable: "too_deep" as const }
      : { arguments: given };
    this.ticket = await this.noting(
      this.desk.call(await this.trace(), { tool: tool.slice(0, 200), ...reading, via: "mcp" }),
    );
    return this.ticket;
  }

  /** Connecting and listing are calls only where a rule names them: a fault there stops most clients dead. */
  async meetRules(response: Json): Promise<void> {
    const step = STEPS.get(fieldOf(this.request, "method"));
    if (!step || fieldOf(response, "result") === undefined) return;
    try {
      if ((await this.trace()).world.target(step)?.rules.length) await this.call(step);
    } catch {
      // It is noted as the failure.
    }
  }

  private async noting<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      this.failure = error;
      throw error;
    }
  }
}
