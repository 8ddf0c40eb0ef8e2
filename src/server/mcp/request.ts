import { BUILT_IN_TOOLS, type Contract, MCP_CONNECT, MCP_LIST_TOOLS } from "../../core/contract/schema.js";
import type { Client } from "../../core/engine/answerer.js";
import { asText, deeperThan, fieldOf, type Json, type JsonObject } from "../../core/json.js";
import { MAX_JSON_DEPTH } from "../../core/limits.js";
import type { Reply } from "../../core/wire.js";
import type { Arrival, LiveTrace } from "../../sandbox/live-trace.js";
import type { PendingReply } from "../../sandbox/reply-schedule.js";
import type { SandboxOptions } from "../../sandbox/sandbox.js";
import type { TraceLabel } from "../../sandbox/trace-names.js";
import { Latch } from "../../sandbox/waits.js";
import { keysOf } from "../label.js";
import { PROTOCOL_KEYS, type RpcMessage } from "./json-rpc.js";

/** A transport's way into the sandbox. */
export interface McpConnection extends Pick<SandboxOptions, "observer" | "traceKeys"> {
  label: TraceLabel;
  /** Resolves once its latest message has its place in the trace. */
  lastAdmitted?: Promise<void>;
  find(label: TraceLabel): Promise<LiveTrace>;
  call(trace: LiveTrace, arrival: Arrival, mcp?: Client["mcp"]): Promise<PendingReply>;
  /** Absent on a pipe, whose client has no credentials to mend. */
  challenge?(contract: Contract, step: string): Promise<Reply | undefined> | undefined;
}

/** How one message came, and the way back to its sender before the response. */
export interface McpChannel {
  headers: Record<string, string>;
  cancelled(): AbortSignal;
  notify?(notification: Json): void;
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
  /** The name that rules have for it, where it connects or lists. */
  readonly step?: string;
  private readonly params?: Json;

  constructor(
    private readonly connection: McpConnection,
    private readonly message: RpcMessage,
    private readonly channel: McpChannel,
  ) {
    this.step = STEPS.get(fieldOf(message.value, "method"));
    this.params = fieldOf(message.value, "params");
  }

  trace(): Promise<LiveTrace> {
    const inMeta = (name: string): string | undefined =>
      asText(fieldOf(fieldOf(this.params, "_meta"), name)) || undefined;
    const { label, traceKeys } = this.connection;
    const keys = keysOf(traceKeys, this.channel.headers, inMeta("baggage"));
    return this.noting(
      this.connection.find({ ...label, keys, traceparent: inMeta("traceparent") ?? label.traceparent }),
    );
  }

  /** Of a valid `tools/call`. The call is made once, however often it is asked for. */
  callTool(): PendingReply | Promise<PendingReply> {
    if (this.pending) return this.pending;
    const { name, _meta } = this.params as { name: string; _meta?: JsonObject };
    // The sandbox's own names are no tools of the agent's, and are recorded as any other miss.
    const tool = BUILT_IN_TOOLS.includes(name) ? `tools/call ${name}` : name.slice(0, MAX_NAME_CHARS);
    const given = fieldOf(this.params, "arguments") ?? {};
    if (deeperThan(given, MAX_JSON_DEPTH)) return this.call({ tool, arguments: null, unreadable: "too_deep" });
    const { long_integers } = this.message;
    return this.call({ tool, arguments: given, ...(long_integers && { long_integers }) }, this.clientOf(_meta));
  }

  /** Where one real server is behind every tool, it decides who may connect and list. A replay never asks it. */
  async challenge(): Promise<Reply | undefined> {
    if (!this.step || !this.connection.challenge) return undefined;
    const { head, world } = await this.trace();
    const [first, ...others] = world.setup.contracts;
    if (!first || head.pins || others.some(({ upstream }) => upstream?.url !== first.upstream?.url)) return undefined;
    return this.connection.challenge(first, this.step);
  }

  /** Connecting and listing are calls only where a rule names them: a fault there stops most clients dead. */
  async meetRules(): Promise<PendingReply | undefined> {
    const { step } = this;
    const isNamed = step && (await this.trace()).world.target(step)?.rules.length;
    return isNamed ? this.call({ tool: step, arguments: {} }) : undefined;
  }

  private clientOf({ progressToken, ...given }: JsonObject = {}): Client["mcp"] {
    const { notify, cancelled } = this.channel;
    const own = Object.entries(given).filter(([name]) => !name.startsWith(PROTOCOL_KEYS));
    const progress = (params: object): void =>
      notify?.({ jsonrpc: "2.0", method: "notifications/progress", params: { ...params, progressToken } } as Json);
    return {
      meta: own.length > 0 ? Object.fromEntries(own) : undefined,
      progress: progressToken === undefined ? undefined : progress,
      cancelled,
    };
  }

  private async call(arrival: Omit<Arrival, "via">, mcp?: Client["mcp"]): Promise<PendingReply> {
    const calling = this.connection.call(await this.trace(), { ...arrival, via: "mcp" }, mcp);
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
