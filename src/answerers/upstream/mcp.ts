import { type Client, ProtocolError, type Tool } from "@modelcontextprotocol/client";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { MCP_LIST_TOOLS } from "../../core/contract/schema.js";
import { replaces } from "../../core/engine/disturb.js";
import { canonical, type JsonObject } from "../../core/json.js";
import { MAX_WAIT_MS } from "../../core/limits.js";
import { errorBody, textReply } from "../../core/replies.js";
import type { Reply } from "../../core/wire.js";
import { connectToCommand, connectToUrl, withMarkedIntegers } from "./mcp-connection.js";
import { HttpRefusal, replyOfError, replyOfResult } from "./mcp-reply.js";
import type { Contact, Outbound, UpstreamReply } from "./outbound.js";

const MAX_CONNECTIONS = 64;

/** These are about the client's exchange with us. Ours with the server has its own. */
const OF_ONE_EXCHANGE = /^(accept|origin|last-event-id|content-.*|mcp-(session-id|protocol-version|method|name))$/;
const OF_ONE_CALL = /^mcp-param-|idempoten/;
/** A server may tie its session to these, so clients that differ in them do not share one. */
const OF_THE_CALLER = /auth|key|token|secret|cookie|^x-mcp-/;

/** Nobody knows what the server had done by then, just as after a timeout. */
const CANCELLED: UpstreamReply = {
  status: 504,
  output: errorBody(504, "The client cancelled the call"),
  failure: "timeout",
};

/** Connections to real MCP servers: one for each command, and one for each URL and caller. */
export class McpUpstreams {
  private readonly clients = new LRUCache<string, Promise<Client>>({
    max: MAX_CONNECTIONS,
    // One that is merely forgotten is dead already, or still has other calls to finish.
    dispose: (client, _, reason) => void (reason === "evict" && end(client)),
  });

  async call(outbound: Outbound): Promise<UpstreamReply> {
    const { contract, upstream, input, longIntegers, faults, client: agent } = outbound;
    const { meta, progress } = agent.mcp ?? {};
    const cancelled = agent.mcp?.cancelled();
    const name = upstream.tool ?? contract.tool_name;
    const params = { name, arguments: withMarkedIntegers(input, longIntegers), ...(meta && { _meta: meta }) };
    // From this the package works out `Mcp-Param-*`, which a client of the newest revision must send by itself.
    // It has no output schema, by which the package would refuse the very drift that we are here to record.
    const toolDefinition = { name, inputSchema: agent.headers["mcp-method"] ? {} : contract.input_schema } as Tool;
    const options = {
      toolDefinition,
      headers: headersOf(outbound),
      signal: AbortSignal.any([outbound.deadline, ...(cancelled ? [cancelled] : [])]),
      timeout: MAX_WAIT_MS,
      // Progress would send the status that such a fault has yet to choose.
      onprogress: faults.some(replaces) ? undefined : progress,
    };
    try {
      return replyOfResult((await this.ask(outbound, (client) => client.callTool(params, options))) as JsonObject);
    } catch (error) {
      if (cancelled?.aborted) return CANCELLED;
      const reply = error instanceof ProtocolError ? replyOfError(error) : HttpRefusal.in(error)?.reply;
      if (reply) return reply;
      throw error;
    }
  }

  /** The server's 401 or 403, where it does not let this caller connect or list. Other trouble shows at a call. */
  async challenge(contact: Contact, step: string): Promise<Reply | undefined> {
    const options = { headers: headersOf(contact), signal: contact.deadline };
    const list = async (client: Client): Promise<unknown> =>
      step === MCP_LIST_TOOLS && client.request({ method: "tools/list" }, z.unknown(), options);
    const refusal = await this.ask(contact, list).then(() => undefined, HttpRefusal.in);
    const { status, headers } = refusal?.reply ?? {};
    return refusal && (status === 401 || status === 403)
      ? textReply(status, "text/plain; charset=utf-8", refusal.text, headers)
      : undefined;
  }

  async close(): Promise<void> {
    await Promise.all([...this.clients.values()].map(end));
  }

  private async ask<T>(contact: Contact, send: (client: Client) => Promise<T>, mayReopen = true): Promise<T> {
    const { upstream, contract } = contact;
    const opening = Object.entries(headersOf(contact)).filter(([name]) => !OF_ONE_CALL.test(name));
    const lasting = opening.filter(
      ([name]) => OF_THE_CALLER.test(name) || name === contract.auth?.header?.toLowerCase(),
    );
    const key = canonical([upstream.url, upstream.command, Object.fromEntries(lasting)]);
    const connect = (): Promise<Client> =>
      upstream.url
        ? connectToUrl(contact, Object.fromEntries(lasting), Object.fromEntries(opening))
        : connectToCommand(contact);
    const connecting = this.clients.get(key) ?? this.keep(key, connect());
    const client = await connecting;
    try {
      return await send(client);
    } catch (error) {
      // The session is ours, so its loss is not the agent's trouble. The spec says 404, and many servers say 400.
      const status = client.transport?.sessionId && HttpRefusal.in(error)?.reply.status;
      if (status === 404 || status === 400) this.forget(key, connecting);
      // Only a 404 makes sure that the call was not run, so no other failure has it sent again.
      if (status === 404 && mayReopen) return this.ask(contact, send, false);
      throw error;
    }
  }

  private keep(key: string, connecting: Promise<Client>): Promise<Client> {
    const forget = (): void => this.forget(key, connecting);
    connecting.then((client) => Object.assign(client, { onclose: forget }), forget);
    this.clients.set(key, connecting);
    return connecting;
  }

  private forget(key: string, client: Promise<Client>): void {
    if (this.clients.peek(key) === client) this.clients.delete(key);
  }
}

function headersOf({ upstream, headers }: Contact): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => upstream.url && !OF_ONE_EXCHANGE.test(name)));
}

async function end(client: Promise<Client>): Promise<void> {
  await client.then((connected) => connected.close()).catch(() => {});
}
