// `POST /wrapped/NAME` admits a call of a function in the agent's own process. Where it is to be run, the reply is
// `{run: ID}`, and its result is then sent to `/wrapped/NAME/ID`, with `?threw` for an exception. The last reply says
// what the caller is to get.
import { BUILT_IN_TOOLS, TOOL_NAME } from "../../core/contract/schema.js";
import { SandboxError } from "../../core/errors.js";
import { atPointer, type Json } from "../../core/json.js";
import { BODY_TOO_LARGE, MAX_WAIT_MS, TRACE_ID } from "../../core/limits.js";
import { jsonReply } from "../../core/replies.js";
import type { Result } from "../../core/trace.js";
import { decoded, quoted } from "../../core/words.js";
import type { Arrival, LiveTrace, RunningCall } from "../../sandbox/live-trace.js";
import type { PendingReply, ReplyTiming } from "../../sandbox/reply-schedule.js";
import { notReturned } from "../../sandbox/sandbox.js";
import { pause } from "../../sandbox/waits.js";
import { readBody, readJson } from "../body.js";
import type { ToolRequest } from "../tool-request.js";
import { isOwn, outcomeOf } from "./wrapped-outcome.js";

const PATH = /^\/wrapped\/([^/]+)(?:\/([\w-]+))?$/;
const NOT_RUNNING = new SandboxError(
  "not_running",
  "The sandbox no longer waits for this function: its trace was closed, or 10 minutes have passed.",
  409,
);

/** With an empty body, the caller gave up on the function, and its effect is unknown. */
type Ending = { body: Buffer | undefined; threw: boolean };

export class WrappedCalls {
  private readonly deadlines = new Map<string, NodeJS.Timeout>();

  handlerFor({ request, path }: ToolRequest): ((incoming: ToolRequest) => Promise<void>) | undefined {
    const [, name, id] = (request.method === "POST" && PATH.exec(path)) || [];
    if (name === undefined) return undefined;
    return (incoming) => (id ? this.end(incoming, id) : this.admit(incoming, decoded(name)));
  }

  private async admit(incoming: ToolRequest, tool: string): Promise<void> {
    const given = readJson(await incoming.body());
    if (!TOOL_NAME.test(tool) || BUILT_IN_TOOLS.includes(tool))
      throw new SandboxError("bad_tool_name", `A tool cannot be called ${quoted(tool)}. Rename the function.`, 400);
    const trace = await incoming.trace();
    const arrival: Arrival = { tool, ...given, via: "function", ...(incoming.query.has("writes") && { writes: true }) };
    const begun = await incoming.begin(trace, arrival);
    if ("call" in begun) return tell(incoming, begun, trace, false);
    this.run(incoming, begun);
  }

  /** The id says all, so that any replica can take the result. */
  private run(incoming: ToolRequest, running: RunningCall): void {
    const { sandbox } = incoming;
    const id = `${running.seq}-${Buffer.from(running.traceId).toString("base64url")}`;
    const giveUp = (): void => {
      this.deadlines.delete(id);
      // Where the store is down, the call stays unanswered until its trace is closed.
      sandbox.finish(running, notReturned).catch(() => {});
    };
    this.deadlines.set(id, setTimeout(giveUp, MAX_WAIT_MS).unref());
    incoming.send(jsonReply(200, { run: id }));
  }

  private async end(incoming: ToolRequest, id: string): Promise<void> {
    // The function has run, so its result does not wait for room.
    const ending = { body: await readBody(incoming.request), threw: incoming.query.has("threw") };
    const [, seq, encoded = ""] = /^(\d+)-(.+)/.exec(id) ?? [];
    const traceId = Buffer.from(encoded, "base64url").toString();
    const ended =
      TRACE_ID.test(traceId) && (await incoming.sandbox.finish({ traceId, seq: Number(seq) }, () => resultOf(ending)));
    if (!ended) throw NOT_RUNNING;
    clearTimeout(this.deadlines.get(id));
    this.deadlines.delete(id);
    tell(incoming, ...ended, true);
  }
}

function resultOf({ body, threw }: Ending): Result {
  if (!body) throw BODY_TOO_LARGE;
  if (body.length === 0) return notReturned();
  const { arguments: output, unreadable } = readJson(body);
  if (unreadable)
    throw new SandboxError("bad_result", "The function's result is not JSON, or is nested too deep.", 400);
  // Python tells 49.0 from 49, and keeps every digit of a long id.
  const exact = body.toString() === JSON.stringify(output) ? undefined : body.toString();
  return { status: threw ? statusIn(output) : 200, output, function: { took_ms: 0, exact } };
}

/** An SDK's exception often carries the status of its service. */
function statusIn(thrown: Json): number {
  const statuses = ["/fields", "/parts/response"].flatMap((holder) =>
    ["status", "status_code", "statusCode", "http_status"].map((name) =>
      Number(atPointer(thrown, `${holder}/${name}`)),
    ),
  );
  return statuses.find((status) => Number.isInteger(status) && status >= 400 && status <= 599) ?? 500;
}

/** The waits are made here, so that a wrapper has only to return or throw. */
function tell(incoming: ToolRequest, { call, timing }: PendingReply, trace: LiveTrace, ran: boolean): void {
  const { delivery, sandbox_error } = call;
  const hangs = delivery.kind === "hang" || (delivery.kind === "reply" && delivery.cut === "stalls");
  const lastsMs = hangs ? MAX_WAIT_MS : timing.dripMs;
  const isRefusal = sandbox_error && delivery.kind === "reply";
  const reply = isRefusal ? delivery : jsonReply(200, ran && isOwn(call) ? { own: true } : outcomeOf(call));
  incoming.deliver(timing.wait || lastsMs ? asOneWait(timing, lastsMs, trace.closed) : timing, reply);
}

/** A function cannot drip or stall, so that time is added to the wait. Closing the trace ends it. */
function asOneWait(timing: ReplyTiming, moreMs: number, closed: AbortSignal): ReplyTiming {
  const wait = async (clientGone: AbortSignal): Promise<void> => {
    const gone = AbortSignal.any([clientGone, closed]);
    await timing.wait?.(gone);
    await pause(moreMs, gone);
  };
  return { ...timing, wait, dripMs: 0 };
}
