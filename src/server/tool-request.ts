import type { IncomingMessage, ServerResponse } from "node:http";
import type { Client } from "../core/engine/answerer.js";
import type { Reply } from "../core/wire.js";
import type { Arrival, LiveTrace, RunningCall } from "../sandbox/live-trace.js";
import type { PendingReply } from "../sandbox/reply-schedule.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import type { TraceLabel } from "../sandbox/trace-names.js";
import { readBody } from "./body.js";
import { BodyRoom, LARGE_BODY_BYTES } from "./body-room.js";
import { declaredCredentials, headerOf, labelOf, withoutTracePrefix } from "./label.js";
import { send } from "./send.js";

/** All the sandboxes of a process share its heap. */
const room = new BodyRoom();

/** One request to the agent's port, and its way into the sandbox. */
export class ToolRequest {
  readonly label: TraceLabel;
  /** The path and query, without the trace's prefix. */
  readonly target: string;
  readonly path: string;
  /** Once the trace has been found. */
  traceId?: string;
  /** To be called once nothing holds the body any more. */
  freeBody?: () => void;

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
    if (body && body.length > LARGE_BODY_BYTES) this.freeBody = await room.take(body.length);
    return body;
  }

  async trace(label: TraceLabel = this.label): Promise<LiveTrace> {
    const trace = await this.sandbox.find(label);
    this.traceId = trace.head.trace_id;
    return trace;
  }

  call(trace: LiveTrace, arrival: Arrival, client: Client = { headers: this.request.headers }): Promise<PendingReply> {
    return this.sandbox.call(trace, this.withHeaders(trace, arrival), client);
  }

  /** The same for a wrapped function, which the client may have to run. */
  begin(trace: LiveTrace, arrival: Arrival): Promise<PendingReply | RunningCall> {
    return this.sandbox.begin(trace, this.withHeaders(trace, arrival), { headers: this.request.headers });
  }

  /** A reply that is no call's. It names the trace all the same, once that has been found. */
  send(reply: Reply): void {
    send(this.response, reply, this.traceId);
  }

  private withHeaders(trace: LiveTrace, arrival: Arrival): Arrival {
    const { request, label } = this;
    this.traceId = trace.head.trace_id;
    arrival.credential = label.credentials?.[0] ?? declaredCredentials(request, trace.world.setup.contracts)[0];
    arrival.idempotency_key = headerOf(request, "idempotency-key");
    return arrival;
  }
}
