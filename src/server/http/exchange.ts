import type { IncomingMessage, ServerResponse } from "node:http";
import type { Ticket } from "../../sandbox/departures.js";
import type { Arrival, LiveTrace } from "../../sandbox/live-trace.js";
import type { Label, Sandbox } from "../../sandbox/sandbox.js";
import type { Original } from "../../sandbox/upstream/upstreams.js";
import { headerFacts, labelOf, withoutTracePrefix } from "../label.js";

/** One request to the agent's port, and its way into the sandbox. */
export class Exchange {
  readonly label: Label;
  /** The path and query, without the trace's prefix. */
  readonly target: string;

  constructor(
    readonly sandbox: Sandbox,
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
  ) {
    this.label = labelOf(request);
    this.target = withoutTracePrefix(request.url ?? "/");
  }

  get path(): string {
    return this.target.split("?", 1)[0] as string;
  }

  get query(): URLSearchParams {
    return new URLSearchParams(this.target.slice(this.path.length));
  }

  /** Where the client reaches us, with the trace's prefix if it used one. */
  get baseUrl(): string {
    const { url = "/", headers } = this.request;
    const scheme = headers["x-forwarded-proto"] === "https" ? "https" : "http";
    return `${scheme}://${headers.host}${url.slice(0, url.length - this.target.length)}`;
  }

  /** Finds the trace, and names it in the reply, whatever that turns out to be. */
  async trace(label: Label = this.label): Promise<LiveTrace> {
    const trace = await this.sandbox.find(label);
    this.response.setHeader("x-trace-id", trace.head.trace_id);
    return trace;
  }

  call(trace: LiveTrace, arrival: Arrival, route?: Original["route"]): Promise<Ticket> {
    const facts = headerFacts(this.request, this.label);
    return this.sandbox.call(trace, Object.assign(arrival, facts), { headers: this.request.headers, route });
  }
}
