import { randomUUID } from "node:crypto";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { fieldOf, isObject, type Json, type JsonObject, tryParse, withoutField } from "../../core/json.js";
import { jsonReply } from "../../core/replies.js";
import type { Outcome, Reply } from "../../core/wire.js";
import type { Ticket } from "../../sandbox/departures.js";
import { asRefusal } from "../refusal.js";
import { INVALID_REQUEST, idOf, METHOD_NOT_FOUND, rpcError } from "./json-rpc.js";
import { type McpOptions, mcpServer } from "./server.js";
import { outcomeOf, refusalReply } from "./translate.js";
import { type Desk, Visit } from "./visit.js";

/** What one message comes to, as Streamable HTTP would carry it. It has a ticket where it was recorded as a call. */
export type Answer = { outcome: Outcome; ticket: Ticket } | { outcome: Reply; ticket?: undefined };

/** The official server answers each message by itself, in any revision, and faults then shape what is sent. */
export class Responder {
  private readonly visits = new WeakMap<Request, Visit>();
  private readonly turns = new WeakMap<Desk, Promise<void>>();
  private readonly modern = createMcpHandler(
    ({ requestInfo }) => mcpServer(this.options, this.visits.get(requestInfo as Request) as Visit),
    { legacy: "reject" },
  );

  constructor(private readonly options: McpOptions) {}

  async answer(desk: Desk, message: Json, headers: Record<string, string>): Promise<Answer> {
    if (!isObject(message))
      return { outcome: jsonReply(400, rpcError(undefined, INVALID_REQUEST, "A message is a JSON object.")) };
    const visit = new Visit(desk, message);
    // Messages that came by one pipe or in one batch meet the rules in the order in which they were sent.
    const previous = this.turns.get(desk);
    this.turns.set(desk, visit.admitted.opened);
    await previous;
    const served = await this.serve(withoutArguments(message), headers, visit).catch((error) => {
      visit.failure = error;
      return jsonReply(500, null);
    });
    await visit.meetRules(served);
    visit.admitted.open();

    const { ticket, failure } = visit;
    if (failure) return { outcome: refusalReply(idOf(message), asRefusal(failure, desk.observer)) };
    // The id is all that there is to a session: it scopes cancellations, and is what `session_lost` forgets.
    if (message.method === "initialize" && served.status === 200) served.headers["mcp-session-id"] = randomUUID();
    return ticket ? { ticket, outcome: outcomeOf(ticket.call, idOf(message), served) } : { outcome: served };
  }

  private async serve(parsedBody: JsonObject, headers: Record<string, string>, visit: Visit): Promise<Reply> {
    const request = new Request("http://localhost/mcp", { method: "POST", headers });
    this.visits.set(request, visit);
    const response = await ((await isLegacyRequest(request, parsedBody))
      ? this.serveLegacy(request, parsedBody, visit)
      : this.modern.fetch(request, { parsedBody }));
    const { status } = response;
    const mediaType = response.headers.get("content-type");
    if (!mediaType) return { kind: "reply", status, headers: {}, body: "" };
    if (mediaType.startsWith("text/event-stream")) {
      // Only a subscription streams, and the list of tools never changes.
      await response.body?.cancel();
      return jsonReply(404, rpcError(idOf(parsedBody), METHOD_NOT_FOUND, "Method not found"));
    }
    const body = await response.text();
    if (response.ok) return { kind: "reply", status, headers: { "content-type": mediaType }, body };
    // The package may leave the id null, which no revision's schema allows and no client on a pipe could match.
    return jsonReply(status, { jsonrpc: "2.0", id: idOf(parsedBody), error: fieldOf(tryParse(body), "error") } as Json);
  }

  /** Left to itself, the package would answer older clients with SSE. */
  private async serveLegacy(request: Request, parsedBody: Json, visit: Visit): Promise<Response> {
    const server = mcpServer(this.options, visit);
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

/** The engine judges arguments, and records the bad ones. The package would turn some away unrecorded. */
function withoutArguments(message: JsonObject): JsonObject {
  const { method, params } = message;
  return method === "tools/call" && isObject(params)
    ? { ...message, params: withoutField(params, "arguments") }
    : message;
}
