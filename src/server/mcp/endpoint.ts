import { secretDigest } from "../../core/draws.js";
import { BODY_TOO_LARGE } from "../../core/limits.js";
import { jsonReply, problemReply, textReply } from "../../core/replies.js";
import type { Reply } from "../../core/wire.js";
import type { Ticket } from "../../sandbox/departures.js";
import { readBody } from "../body.js";
import type { Exchange } from "../exchange.js";
import { headerOf } from "../label.js";
import { deliver } from "../send.js";
import { Cancellations, readMessages } from "./json-rpc.js";
import { type Answer, Responder } from "./responder.js";
import type { McpOptions } from "./server.js";
import { showsAs } from "./translate.js";
import type { Desk } from "./visit.js";

/** MCP over Streamable HTTP. */
export class McpEndpoint {
  private readonly responder: Responder;
  // Older clients cancel by a notification and leave the socket open. Newer ones close it, which `deliver` sees.
  private readonly cancellations = new Cancellations();

  constructor(options: McpOptions) {
    this.responder = new Responder(options);
  }

  async handle(exchange: Exchange): Promise<void> {
    const { request, response, label, sandbox } = exchange;
    if (request.method !== "POST") {
      // We send nothing unasked, and a session holds nothing to delete.
      response.setHeader("allow", "POST");
      return exchange.send(problemReply(405, "This MCP endpoint takes POST only."));
    }
    const body = await readBody(request);
    if (!body) throw BODY_TOO_LARGE;
    const read = readMessages(body);
    if ("error" in read) return exchange.send(jsonReply(400, read.error));

    const session = headerOf(request, "mcp-session-id");
    const desk: Desk = {
      label,
      observer: sandbox.options.observer,
      find: (wanted) => exchange.trace(wanted),
      call: (trace, arrival) => exchange.call(trace, { ...arrival, session: session && secretDigest(session) }),
    };
    await this.cancellations.during(session ?? label, read.messages, async (cancelled) => {
      const answers = await Promise.all(
        read.messages.map((message) => this.responder.answer(desk, message, request.headers as Record<string, string>)),
      );
      const answer = read.batch ? together(answers) : (answers[0] as Answer);
      if (answer.ticket) await deliver(response, answer.ticket, answer.outcome, cancelled);
      else exchange.send(answer.outcome);
    });
  }
}

/** One reply carries a batch, so it waits for every member, and the first that breaks the transport decides. */
function together(answers: Answer[]): Answer {
  const tickets = answers.flatMap(({ ticket }) => ticket ?? []);
  const bodies = answers.flatMap(({ outcome }) => (outcome as Reply).body || []);
  const whole = textReply(200, "application/json", `[${bodies.join(",")}]`);
  const [first] = tickets;
  if (!first) return bodies.length > 0 ? { outcome: whole } : (answers[0] as Answer);

  const ticket: Ticket = {
    ...first,
    dripMs: Math.max(...tickets.map(({ dripMs }) => dripMs)),
    wait: async (gone) => void (await Promise.all(tickets.map((member) => member.wait?.(gone)))),
    left() {
      for (const member of tickets) member.left();
    },
  };
  const broken = answers.find((answer) => answer.ticket && showsAs(answer.ticket.call) === "transport");
  return { ticket, outcome: broken?.outcome ?? whole };
}
