import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { fieldOf, type Json } from "../../core/json.js";
import type { Ticket } from "../../sandbox/departures.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { pause } from "../../sandbox/waits.js";
import { asRefusal } from "../refusal.js";
import { type McpOptions, mcpServer } from "./server.js";
import { cutResponse, errorResponse, refusalResponse, showsAs } from "./translate.js";
import { type Desk, Visit } from "./visit.js";

interface Pending {
  visit: Visit;
  cancelled: AbortController;
}

/** MCP on this process's stdin and stdout. Resolves when the host closes them. */
export function serveOverStdio(sandbox: Sandbox, options: McpOptions, traceId?: string): Promise<void> {
  const desk: Desk = {
    label: { traceId },
    find: (label) => sandbox.find(label),
    call: (trace, arrival) => sandbox.call(trace, arrival),
  };
  const pending = new Map<Json | undefined, Pending>();
  const pipes = new StdioServerTransport();

  const respond = async (id: Json, response: Json, { visit, cancelled }: Pending): Promise<void> => {
    await visit.meetRules(response);
    const { ticket, failure } = visit;
    await ticket?.wait?.(cancelled.signal);
    // One line cannot be dripped without holding up the others.
    await pause(ticket?.dripMs ?? 0, cancelled.signal);
    pending.delete(id);
    const refusal = failure ? refusalResponse(id, asRefusal(failure, sandbox.options.observer)) : undefined;
    const line = ticket ? lineOf(ticket, id, response) : JSON.stringify(refusal ?? response);
    if (line === undefined || cancelled.signal.aborted) return;
    process.stdout.write(`${line}\n`);
    ticket?.left();
  };

  const transport: Transport = {
    start: () => pipes.start(),
    close: () => pipes.close(),
    async send(message: JSONRPCMessage) {
      const id = "method" in message ? undefined : message.id;
      const waiting = pending.get(id);
      if (waiting) void respond(id as Json, message as Json, waiting);
      else await pipes.send(message);
    },
  };
  pipes.onmessage = (message) => {
    if ("method" in message && "id" in message) {
      pending.set(message.id, { visit: new Visit(desk, message as Json), cancelled: new AbortController() });
    } else if ("method" in message && message.method === "notifications/cancelled") {
      const id = fieldOf(message.params as Json, "requestId");
      pending.get(id)?.cancelled.abort();
      pending.delete(id);
    }
    transport.onmessage?.(message);
  };
  pipes.onerror = (error) => sandbox.options.observer.notice(`stdio: ${error.message}`);

  return new Promise((resolve) => {
    pipes.onclose = () => {
      transport.onclose?.();
      resolve();
    };
    serveStdio(() => mcpServer(options, (id) => pending.get(id)?.visit as Visit), { transport });
  });
}

/** A pipe has no statuses and no connection to lose, so most trouble on the transport becomes a JSON-RPC error. */
function lineOf({ call }: Ticket, id: Json, response: Json): string | undefined {
  const { delivery } = call;
  const shown = showsAs(call);
  if (shown === "response") return JSON.stringify(response);
  if (delivery.kind === "hang") return undefined;
  if (shown === "transport" && delivery.kind === "reply" && delivery.cut) {
    return delivery.cut === "ends" ? cutResponse(response, delivery.body) : undefined;
  }
  return JSON.stringify(errorResponse(id, call));
}
