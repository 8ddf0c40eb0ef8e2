import { randomUUID } from "node:crypto";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { MCP_CONNECT } from "../../core/contract/schema.js";
import { fieldOf, isObject, type Json, type JsonObject, tryParse, withoutField } from "../../core/json.js";
import { jsonReply } from "../../core/replies.js";
import type { Outcome, Reply } from "../../core/wire.js";
import type { PendingReply } from "../../sandbox/reply-schedule.js";
import { asRefusal } from "../refusal.js";
import { INVALID_REQUEST, idOf, METHOD_NOT_FOUND, type RpcMessage, rpcError } from "./json-rpc.js";
import { type Era, formOf, knownForms, responseTo } from "./known-calls.js";
import { type McpChannel, type McpConnection, McpRequest } from "./request.js";
import { type McpOptions, mcpServer } from "./server.js";
import { outcomeOf, refusalReply } from "./translate.js";

/** What one message comes to, as Streamable HTTP would carry it. It has a `pending` reply where it was recorded as a call. */
export type McpReply = { outcome: Outcome; pending: PendingReply } | { outcome: Reply; pending?: undefined };

const ENDPOINT = "http://localhost/mcp";

/** The official server answers each message by itself, in any revision, and faults then shape what is sent. */
export class Responder {
  private readonly requests = new WeakMap<Request, McpRequest>();
  private readonly known = knownForms();
  private readonly modern = createMcpHandler(
    ({ requestInfo }) => mcpServer(this.options, this.requests.get(requestInfo as Request) as McpRequest),
    { legacy: "reject" },
  );

  constructor(private readonly options: McpOptions) {}

  async answer(connection: McpConnection, given: RpcMessage, channel: McpChannel): Promise<McpReply> {
    const message = given.value;
    if (!isObject(message))
      return { outcome: jsonReply(400, rpcError(undefined, INVALID_REQUEST, "A message is a JSON object.")) };
    const mcpRequest = new McpRequest(connection, given, channel);
    // Messages that came by one pipe or in one batch meet the rules in the order in which they were sent.
    const previous = connection.lastAdmitted;
    connection.lastAdmitted = mcpRequest.admitted.opened;
    if (previous) await previous;
    const served = await this.respond(message, channel.headers, mcpRequest).catch((error) => {
      mcpRequest.failure = error;
      return jsonReply(500, null);
    });
    mcpRequest.admitted.open();

    const { pending, failure } = mcpRequest;
    if (failure) return { outcome: refusalReply(idOf(message), asRefusal(failure, connection.observer)) };
    // The id is all that there is to a session: it scopes cancellations, and is what `session_lost` forgets.
    if (message.method === "initialize" && served.status === 200) served.headers["mcp-session-id"] = randomUUID();
    return pending ? { pending, outcome: outcomeOf(pending.call, idOf(message), served) } : { outcome: served };
  }

  private async respond(message: JsonObject, headers: Record<string, string>, mcpRequest: McpRequest): Promise<Reply> {
    const form = formOf(message, headers);
    const knownEra = form && this.known.get(form);
    const direct = knownEra && responseTo(message.id as Json, (await mcpRequest.callTool()).call, knownEra);
    if (direct) return direct;

    const [parsedBody, request] = [withoutArguments(message), new Request(ENDPOINT, { method: "POST", headers })];
    const era = (await isLegacyRequest(request, parsedBody)) ? "legacy" : "modern";
    const served = (await mcpRequest.challenge()) ?? (await this.serve(request, parsedBody, era, mcpRequest));
    if (form && mcpRequest.pending) this.known.set(form, era);
    // The package has its own handlers for connecting.
    if (mcpRequest.step === MCP_CONNECT && fieldOf(tryParse(served.body), "result")) await mcpRequest.meetRules();
    return served;
  }

  private async serve(request: Request, parsedBody: JsonObject, era: Era, mcpRequest: McpRequest): Promise<Reply> {
    this.requests.set(request, mcpRequest);
    const response = await (era === "legacy"
      ? this.serveLegacy(request, parsedBody, mcpRequest)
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
  private async serveLegacy(request: Request, parsedBody: Json, mcpRequest: McpRequest): Promise<Response> {
    const server = await mcpServer(this.options, mcpRequest);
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
