import { secretDigest } from "../../core/draws.js";
import { BODY_TOO_LARGE } from "../../core/limits.js";
import { jsonReply, problemReply, textReply } from "../../core/replies.js";
import type { Reply } from "../../core/wire.js";
import type { PendingReply } from "../../sandbox/reply-schedule.js";
import { readBody } from "../body.js";
import { headerOf } from "../label.js";
import { deliver } from "../send.js";
import type { ToolRequest } from "../tool-request.js";
import { Cancellations, readMessages } from "./json-rpc.js";
import type { McpConnection } from "./request.js";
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
    const body = await readBody(request);
    if (!body) throw BODY_TOO_LARGE;
    const read = readMessages(body);
    if ("error" in read) return incoming.send(jsonReply(400, read.error));

    const session = headerOf(request, "mcp-session-id");
    const connection: McpConnection = {
      label,
      observer: sandbox.options.observer,
      find: (wanted) => incoming.trace(wanted),
      call: (trace, arrival) => incoming.call(trace, { ...arrival, session: session && secretDigest(session) }),
    };
    await this.cancellations.during(session ?? label, read.messages, async (cancelled) => {
      const headers = request.headers as Record<string, string>;
      const answers = await Promise.all(read.messages.map((one) => this.responder.answer(connection, one, headers)));
      const answer = read.batch ? together(answers) : (answers[0] as McpReply);
      if (answer.pending) await deliver(response, answer.pending, answer.outcome, cancelled);
      else incoming.send(answer.outcome);
    });
  }
}

/** One reply carries a batch, so it waits for every member, and the first that breaks the transport decides. */
function together(answers: McpReply[]): McpReply {
  const waiting = answers.flatMap(({ pending }) => pending ?? []);
  const bodies = answers.flatMap(({ outcome }) => (outcome as Reply).body || []);
  const whole = textReply(200, "application/json", `[${bodies.join(",")}]`);
  const [first] = waiting;
  if (!first) return bodies.length > 0 ? { outcome: whole } : (answers[0] as McpReply);

  const pending: PendingReply = {
    ...first,
    dripMs: Math.max(...waiting.map(({ dripMs }) => dripMs)),
    wait: async (gone) => void (await Promise.all(waiting.map((member) => member.wait?.(gone)))),
    left() {
      for (const member of waiting) member.left();
    },
  };
  const broken = answers.find((answer) => answer.pending && showsAs(answer.pending.call) === "transport");
  return { pending, outcome: broken?.outcome ?? whole };
}
