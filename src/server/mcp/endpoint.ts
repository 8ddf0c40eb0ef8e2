import { secretDigest } from "../../core/draws.js";
import { BODY_TOO_LARGE } from "../../core/limits.js";
import { jsonReply, problemReply, textReply } from "../../core/replies.js";
import type { Outcome, Reply } from "../../core/wire.js";
import type { PendingReply, ReplyTiming } from "../../sandbox/reply-schedule.js";
import { pause } from "../../sandbox/waits.js";
import { withMetadataAddress } from "../http/oauth-metadata.js";
import { headerOf } from "../label.js";
import { clientGone } from "../send.js";
import type { ToolRequest } from "../tool-request.js";
import { Cancellations } from "./cancellations.js";
import { readMessages } from "./json-rpc.js";
import type { McpChannel, McpConnection } from "./request.js";
import { type McpReply, Responder } from "./responder.js";
import type { McpOptions } from "./server.js";
import { showsAs } from "./translate.js";

/** MCP over Streamable HTTP. */
export class McpEndpoint {
  private readonly responder: Responder;
  // Older clients cancel by a notification and leave the socket open. Newer ones close it, which `deliver` sees.
  private readonly cancellations = new Cancellations();

  constructor(options: McpOptions) {
    this.responder = new Responder(options);
  }

  async handle(incoming: ToolRequest): Promise<void> {
    const { request, response, label, sandbox } = incoming;
    if (request.method !== "POST") {
      // We send nothing unasked, and a session holds nothing to delete.
      response.setHeader("allow", "POST");
      return incoming.send(problemReply(405, "This MCP endpoint takes POST only."));
    }
    const body = await incoming.body();
    if (!body) throw BODY_TOO_LARGE;
    const read = readMessages(body);
    if ("error" in read) return incoming.send(jsonReply(400, read.error));

    const session = headerOf(request, "mcp-session-id");
    const headers = request.headers as Record<string, string>;
    const connection: McpConnection = {
      label,
      observer: sandbox.options.observer,
      traceKeys: sandbox.options.traceKeys,
      find: (wanted) => incoming.trace(wanted),
      call: (trace, arrival, mcp) =>
        incoming.call(trace, { ...arrival, session: session && secretDigest(session) }, { headers, mcp }),
      challenge: (contract, step) => sandbox.options.answerer.challenge?.(contract, step, { headers }),
    };
    const { cancellation, end } = this.cancellations.begin(session ?? label, read.messages);
    try {
      const channel: McpChannel = {
        headers,
        // In the older revisions, a client that has gone has not thereby cancelled.
        cancelled: () => (headers["mcp-method"] ? clientGone(response, cancellation.signal) : cancellation.signal),
        notify: read.batch ? undefined : (notification) => sendEvent(incoming, JSON.stringify(notification)),
      };
      const answers = await Promise.all(read.messages.map((one) => this.responder.answer(connection, one, channel)));
      const answer = read.batch ? together(answers) : (answers[0] as McpReply);
      if (response.headersSent) deliverAsEvent(incoming, answer, clientGone(response, cancellation.signal));
      else if (!answer.pending) incoming.send(answer.outcome);
      else if (cancellation.happened) response.writeHead(202).end();
      else
        incoming.deliver(
          answer.pending.timing,
          await recoverable(incoming, answer.outcome, answer.pending),
          cancellation,
        );
    } finally {
      if (incoming.delivering) incoming.delivering.then(end, end);
      else end();
    }
  }
}

/** The first notification turns the reply into a stream of events. */
function sendEvent({ response, traceId }: ToolRequest, data: string): void {
  if (response.writableEnded) return;
  if (!response.headersSent)
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "cache-control": "no-cache",
      "x-trace-id": traceId,
    });
  response.write(`event: message\ndata: ${data}\n\n`);
}

/** Like any reply that waits, it keeps only its bytes. */
function deliverAsEvent(incoming: ToolRequest, { pending, outcome }: McpReply, gone: AbortSignal): void {
  const send = async (data: Buffer, timing?: ReplyTiming): Promise<void> => {
    await timing?.wait?.(gone);
    await pause(timing?.dripMs ?? 0, gone);
    if (!gone.aborted) sendEvent(incoming, data.toString());
    incoming.response.end();
    timing?.left();
  };
  incoming.delivering = send(Buffer.from((outcome as Reply).body), pending?.timing);
}

/** An injected 401 leads to our token endpoint. A real server's stays as it is. */
function recoverable(
  incoming: ToolRequest,
  outcome: Outcome,
  { call, timing }: PendingReply,
): Outcome | Promise<Outcome> {
  const isInjected = outcome.kind === "reply" && outcome.status === 401 && call.delivery.layer;
  return isInjected ? withMetadataAddress(outcome, incoming, timing.traceId) : outcome;
}

/** One reply carries a batch, so it waits for every member, and the first that breaks the transport decides. */
function together(answers: McpReply[]): McpReply {
  const waiting = answers.flatMap(({ pending }) => pending?.timing ?? []);
  const bodies = answers.flatMap(({ outcome }) => (outcome as Reply).body || []);
  const whole = textReply(200, "application/json", `[${bodies.join(",")}]`);
  const first = answers.find(({ pending }) => pending)?.pending;
  if (!first) return bodies.length > 0 ? { outcome: whole } : (answers[0] as McpReply);

  const timing: ReplyTiming = {
    traceId: first.timing.traceId,
    dripMs: Math.max(...waiting.map(({ dripMs }) => dripMs)),
    wait: async (gone) => void (await Promise.all(waiting.map((member) => member.wait?.(gone)))),
    left() {
      for (const member of waiting) member.left();
    },
  };
  const broken = answers.find((answer) => answer.pending && showsAs(answer.pending.call) === "transport");
  return { pending: { call: first.call, timing }, outcome: broken?.outcome ?? whole };
}
