import { Client, ProtocolError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { LRUCache } from "lru-cache";
import { canonical, fieldOf, type Json, type JsonObject, tryParse } from "../../core/json.js";
import { MAX_WAIT_MS } from "../../core/limits.js";
import { errorBody } from "../../core/replies.js";
import { withoutOwnSecrets } from "../../core/secrets.js";
import type { Outbound, UpstreamReply } from "./outbound.js";

const MAX_CONNECTIONS = 64;
const CREDENTIAL_HEADERS = ["authorization", "x-api-key", "api-key"];
const ADVICE_HEADERS = ["retry-after", "www-authenticate"];
const CLIENT_MISTAKES: Record<number, number> = { [-32602]: 400, [-32601]: 404 };

/** A refusal that says what to do next. The package would drop the headers that say it. */
class Refusal extends Error {
  constructor(readonly answer: UpstreamReply) {
    super("refused");
  }
}

/** Connections to real MCP servers: one for each command, and one for each URL and credential. */
export class McpUpstreams {
  private readonly clients = new LRUCache<string, Promise<Client>>({
    max: MAX_CONNECTIONS,
    // One that is merely forgotten is dead already, or still has other calls to finish.
    dispose: (client, _, reason) => void (reason === "evict" && end(client)),
  });

  async call(outbound: Outbound, mayReopen = true): Promise<UpstreamReply> {
    const { contract, upstream, input, deadline } = outbound;
    const sent = Object.entries(outbound.headers).filter(([name]) => upstream.url && CREDENTIAL_HEADERS.includes(name));
    const key = canonical([upstream.url, upstream.command, sent]);
    const connecting = this.clients.get(key) ?? this.connect(key, outbound, Object.fromEntries(sent));
    let client: Client | undefined;
    try {
      client = await connecting;
      // Not `callTool`, which would refuse the very drift that we are here to record.
      const params = { name: upstream.tool ?? contract.tool_name, arguments: input };
      const result = await client.request({ method: "tools/call", params }, { signal: deadline, timeout: MAX_WAIT_MS });
      return answerOf(result as JsonObject);
    } catch (error) {
      if (error instanceof Refusal) return error.answer;
      if (error instanceof ProtocolError) return failure(CLIENT_MISTAKES[error.code] ?? 500, error.message);
      const { status } = error as { status?: unknown };
      if (typeof status !== "number" || status < 400 || status > 599) throw error;
      // The session is ours, so its loss is not the agent's trouble. The spec says 404, and many servers say 400.
      // Only a 404 makes sure that the call was not run, so no other failure has it sent again.
      if (!client?.transport?.sessionId || (status !== 404 && status !== 400)) return failure(status);
      this.forget(key, connecting);
      return mayReopen && status === 404 ? this.call(outbound, false) : failure(status);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.clients.values()].map(end));
  }

  private connect(key: string, { upstream, deadline }: Outbound, headers: Record<string, string>): Promise<Client> {
    const [command = "", ...args] = upstream.command ?? [];
    const env = withoutOwnSecrets(process.env);
    const transport = upstream.url
      ? new StreamableHTTPClientTransport(new URL(upstream.url), {
          requestInit: { headers, redirect: "manual" },
          fetch: fetchOrRefusal,
        })
      : new StdioClientTransport({ command, args, env });
    const client = new Client(
      { name: "toolquake", version: "1" },
      { versionNegotiation: { mode: upstream.url ? "auto" : "legacy" } },
    );
    const connected = client.connect(transport, { signal: deadline }).then(() => client);
    const forget = (): void => this.forget(key, connected);
    client.onclose = forget;
    connected.catch(forget);
    this.clients.set(key, connected);
    return connected;
  }

  private forget(key: string, client: Promise<Client>): void {
    if (this.clients.peek(key) === client) this.clients.delete(key);
  }
}

async function fetchOrRefusal(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const advice = [...response.headers].filter(([name]) => ADVICE_HEADERS.includes(name));
  if (response.status < 400 || advice.length === 0 || !String(init?.body).includes('"method":"tools/call"'))
    return response;
  await response.body?.cancel();
  throw new Refusal({ ...failure(response.status), headers: Object.fromEntries(advice) });
}

async function end(client: Promise<Client>): Promise<void> {
  await client.then((connected) => connected.close()).catch(() => {});
}

function failure(status: number, message?: string): UpstreamReply {
  return { status, output: errorBody(status, message) };
}

function answerOf(result: JsonObject): UpstreamReply {
  const content = (result.content ?? []) as Json[];
  const text = content.flatMap((block) => fieldOf(block, "text") ?? []).join("\n");
  // MCP gives a tool's failure no status. It is the tool's own answer, so not a 5xx.
  if (result.isError) return { ...failure(400, text), content };
  const output = result.structuredContent ?? tryParse(text);
  return output === undefined ? { status: 200, output: text, text: true, content } : { status: 200, output, content };
}
