import type { IncomingMessage, ServerResponse } from "node:http";
import type { Client } from "../core/engine/answerer.js";
import { SandboxError } from "../core/errors.js";
import type { Outcome, Reply } from "../core/wire.js";
import type { Arrival, LiveTrace, RunningCall } from "../sandbox/live-trace.js";
import type { PendingReply, ReplyTiming } from "../sandbox/reply-schedule.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import type { TraceLabel } from "../sandbox/trace-names.js";
import { readBody } from "./body.js";
import { BodyRoom, LARGE_BODY_BYTES } from "./body-room.js";
import { declaredCredentials, headerOf, labelOf, withoutTracePrefix } from "./label.js";
import { clientGone, deliver, send } from "./send.js";

/** All the sandboxes of a process share its heap. */
const room = new BodyRoom();
const PATIENCE_MS = 30_000;
const NO_ROOM = new SandboxError(
  "too_many_large_calls",
  "Other large calls were still under way after this one had waited, for up to 30 s. Send fewer at a time, or give Node more memory.",
  503,
);

/** One request to the agent's port, and its way into the sandbox. */
export class ToolRequest {
  readonly label: TraceLabel;
  /** The path and query, without the trace's prefix. */
  readonly target: string;
  readonly path: string;
  /** Once the trace has been found. */
  traceId?: string;
  /** Lets other large bodies in. It may be called more than once. */
  freeBody?: () => void;
  /** Resolves once a reply that had to wait has left. */
  delivering?: Promise<void>;

  constructor(
    readonly sandbox: Sandbox,
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
  ) {
    this.label = labelOf(request, sandbox.options);
    this.target = withoutTracePrefix(request.url ?? "/");
    const queryAt = this.target.indexOf("?");
    this.path = queryAt < 0 ? this.target : this.target.slice(0, queryAt);
  }

  get query(): URLSearchParams {
    return new URLSearchParams(this.target.slice(this.path.length));
  }

  get origin(): string {
    const { headers } = this.request;
    return `${headers["x-forwarded-proto"] === "https" ? "https" : "http"}://${headers.host}`;
  }

  /** The trace's, if the client used one. */
  get prefix(): string {
    const { url = "/" } = this.request;
    return url.slice(0, url.length - this.target.length);
  }

  /** Where the client reaches us. */
  get baseUrl(): string {
    return this.origin + this.prefix;
  }

  /** Nothing where it is over the limit. */
  async body(limit?: number): Promise<Buffer | undefined> {
    const body = await readBody(this.request, limit);
    if (!body || body.length <= LARGE_BODY_BYTES) return body;
    this.freeBody = await room.take(body.length, PATIENCE_MS, clientGone(this.response));
    if (this.freeBody) return body;
    this.sandbox.countRefusal(await this.trace());
    throw NO_ROOM;
  }

  async trace(label: TraceLabel = this.label): Promise<LiveTrace> {
    const trace = await this.sandbox.find(label);
    this.traceId = trace.head.trace_id;
    return trace;
  }

  call(trace: LiveTrace, arrival: Arrival, client: Client = { headers: this.request.headers }): Promise<PendingReply> {
    return this.freeing(this.sandbox.call(trace, this.withHeaders(trace, arrival), client));
  }

  /** The same for a wrapped function, which the client may have to run. */
  begin(trace: LiveTrace, arrival: Arrival): Promise<PendingReply | RunningCall> {
    return this.freeing(this.sandbox.begin(trace, this.withHeaders(trace, arrival), { headers: this.request.headers }));
  }

  /** It returns at once, so that a handler ends and lets go of the call while a fault holds the reply. */
  deliver(timing: ReplyTiming, outcome: Outcome, cancellation?: AbortController): void {
    this.delivering = deliver(this.response, timing, outcome, cancellation);
  }

  /** A reply that is no call's. It names the trace all the same, once that has been found. */
  send(reply: Reply): void {
    send(this.response, reply, this.traceId);
  }

  /** A fault may hold the reply for minutes, which must not keep other traces out. */
  private freeing<T>(recording: Promise<T>): Promise<T> {
    return this.freeBody ? recording.finally(this.freeBody) : recording;
  }

  private withHeaders(trace: LiveTrace, arrival: Arrival): Arrival {
    const { request, label } = this;
    this.traceId = trace.head.trace_id;
    arrival.credential = label.credentials?.[0] ?? declaredCredentials(request, trace.world.setup.contracts)[0];
    arrival.idempotency_key = headerOf(request, "idempotency-key");
    return arrival;
  }
}
