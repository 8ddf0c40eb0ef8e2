import { randomUUID } from "node:crypto";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { secretDigest } from "../../core/draws.js";
import { SandboxError } from "../../core/errors.js";
import { canonical, fieldOf, type Json, tryParse } from "../../core/json.js";
import { jsonReply, problemReply, textReply } from "../../core/replies.js";
import type { Call, Outcome, Reply } from "../../core/trace.js";
import type { Ticket } from "../../sandbox/departures.js";
import { readBody } from "../body.js";
import type { Exchange } from "../http/exchange.js";
import { headerOf } from "../label.js";
import { asRefusal } from "../refusal.js";
import { deliver, send } from "../send.js";
import { type McpOptions, mcpServer } from "./server.js";
import { cutResponse, errorResponse, refusalResponse, rpcError, showsAs } from "./translate.js";
import { type Desk, Visit } from "./visit.js";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const MAX_BATCH = 100;

interface Answer {
  outcome: Outcome;
  ticket?: Ticket;
}

/** MCP over Streamable HTTP. The official server answers each message by itself, and faults then shape what is sent. */
export class McpEndpoint {
  private readonly visits = new WeakMap<Request, Visit>();
  private readonly cancellable = new Map<string, AbortController>();
  private readonly modern = createMcpHandler(
    ({ requestInfo }) => mcpServer(this.options, () => this.visits.get(requestInfo as Request) as Visit),
    { legacy: "reject" },
  );

  constructor(private readonly options: McpOptions) {}

  async handle(exchange: Exchange): Promise<void> {
    const { request, response } = exchange;
    if (request.method !== "POST") {
      // We send nothing unasked, and a session holds nothing to delete.
      response.setHeader("allow", "POST");
      return send(response, problemReply(405, "This MCP endpoint takes POST only."));
    }
    const body = await readBody(request);
    if (!body) throw new SandboxError("body_too_large", "The request's body is over the limit of 8 MiB.", 413);
    const message = tryParse(new TextDecoder().decode(body));
    if (message === undefined)
      return send(response, jsonReply(400, rpcError(null, PARSE_ERROR, "The body is not JSON.")));
    if (Array.isArray(message) && (message.length === 0 || message.length > MAX_BATCH)) {
      return send(
        response,
        jsonReply(400, rpcError(null, INVALID_REQUEST, `A batch holds 1 to ${MAX_BATCH} messages.`)),
      );
    }

    // Older clients cancel by a notification and leave the socket open.
    const cancelled = new AbortController();
    const key = this.requestKey(exchange, fieldOf(message, "id"));
    if (key) this.cancellable.set(key, cancelled);
    try {
      const { outcome, ticket } = Array.isArray(message)
        ? await this.answerBatch(exchange, message)
        : await this.answer(exchange, message);
      if (ticket) await deliver(response, ticket, outcome, cancelled.signal);
      else send(response, outcome as Reply);
    } finally {
      if (key && this.cancellable.get(key) === cancelled) this.cancellable.delete(key);
    }
  }

  private requestKey({ request, label }: Exchange, id: Json | undefined): string | undefined {
    return typeof id === "string" || typeof id === "number"
      ? canonical([headerOf(request, "mcp-session-id") ?? label, id])
      : undefined;
  }

  /** Revision 2025-03-26 allows batches. One reply carries them all, so the first that breaks the transport decides. */
  private async answerBatch(exchange: Exchange, messages: Json[]): Promise<Answer> {
    const answers = await Promise.all(messages.map((message) => this.answer(exchange, message)));
    const broken = answers.find(({ ticket }) => ticket && showsAs(ticket.call) === "transport");
    if (broken) return broken;
    const responses = answers.flatMap(({ outcome }) => (outcome as Reply).body || []);
    const [slowest] = answers
      .flatMap(({ ticket }) => ticket ?? [])
      .sort((a, b) => b.call.delivery.delay_ms - a.call.delivery.delay_ms);
    const outcome =
      responses.length > 0
        ? textReply(200, "application/json", `[${responses.join(",")}]`)
        : (answers[0]?.outcome as Reply);
    return { outcome, ticket: slowest };
  }

  private async answer(exchange: Exchange, message: Json): Promise<Answer> {
    const method = fieldOf(message, "method");
    const id = fieldOf(message, "id") ?? null;
    if (method === "notifications/cancelled") {
      this.cancellable.get(this.requestKey(exchange, fieldOf(fieldOf(message, "params"), "requestId")) ?? "")?.abort();
    }
    const visit = new Visit(deskOf(exchange), message);
    const served = await this.serve(exchange, message, visit);
    const response = tryParse(served.body) ?? null;
    await visit.meetRules(response);

    if (visit.failure) {
      const refusal = asRefusal(visit.failure, exchange.sandbox.options.observer);
      return { outcome: jsonReply(200, refusalResponse(id, refusal), { "x-toolquake-error": refusal.code }) };
    }
    // The id is all that there is to a session: it scopes cancellations, and is what `session_lost` forgets.
    if (method === "initialize" && served.status === 200) served.headers["mcp-session-id"] = randomUUID();
    const { ticket } = visit;
    return { ticket, outcome: ticket ? outcomeOf(ticket.call, id, served, response) : served };
  }

  private async serve({ request: incoming }: Exchange, parsedBody: Json, visit: Visit): Promise<Reply> {
    const request = new Request("http://localhost/mcp", {
      method: "POST",
      headers: incoming.headers as Record<string, string>,
    });
    this.visits.set(request, visit);
    const legacy = await isLegacyRequest(request, parsedBody);
    const response = await (legacy
      ? this.serveLegacy(request, parsedBody, visit)
      : this.modern.fetch(request, { parsedBody }));
    const mediaType = response.headers.get("content-type");
    if (mediaType?.startsWith("text/event-stream")) {
      // Only a subscription streams, and the list of tools never changes.
      await response.body?.cancel();
      return jsonReply(404, rpcError(fieldOf(parsedBody, "id") ?? null, -32601, "Method not found"));
    }
    return {
      kind: "reply",
      status: response.status,
      headers: mediaType ? { "content-type": mediaType } : {},
      body: await response.text(),
    };
  }

  /** Left to itself, the package would answer older clients with SSE. */
  private async serveLegacy(request: Request, parsedBody: Json, visit: Visit): Promise<Response> {
    const server = mcpServer(this.options, () => visit);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    });
    await server.connect(transport);
    try {
      return await transport.handleRequest(request, { parsedBody });
    } finally {
      await server.close();
    }
  }
}

function deskOf(exchange: Exchange): Desk {
  const session = headerOf(exchange.request, "mcp-session-id");
  return {
    label: exchange.label,
    find: (label) => exchange.trace(label),
    call: (trace, arrival) => exchange.call(trace, { ...arrival, session: session && secretDigest(session) }),
  };
}

function outcomeOf(call: Call, id: Json, served: Reply, response: Json): Outcome {
  const { delivery, sandbox_error } = call;
  const shown = showsAs(call);
  if (shown === "response") return served;
  if (shown === "error")
    return jsonReply(200, errorResponse(id, call), sandbox_error ? { "x-toolquake-error": sandbox_error } : {});
  if (delivery.kind !== "reply" || !delivery.cut) return delivery;
  const text = cutResponse(response, delivery.body);
  return delivery.cut === "ends"
    ? { ...served, body: text }
    : { ...textReply(200, "text/event-stream", `event: message\ndata: ${text}`), cut: "stalls" };
}
