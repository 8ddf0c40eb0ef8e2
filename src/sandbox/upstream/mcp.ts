import { Client, ProtocolError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { LRUCache } from "lru-cache";
import { canonical, fieldOf, type Json, type JsonObject, tryParse } from "../../core/json.js";
import { MAX_WAIT_MS } from "../../core/limits.js";
import { errorBody } from "../../core/replies.js";
import type { Answer, Outbound } from "./outbound.js";

const MAX_CONNECTIONS = 64;
const CREDENTIAL_HEADERS = ["authorization", "x-api-key", "api-key"];
const CLIENT_MISTAKES: Record<number, number> = { [-32602]: 400, [-32601]: 404 };

/** Connections to real MCP servers: one for each command, and one for each URL and credential. */
export class McpUpstreams {
  private readonly clients = new LRUCache<string, Promise<Client>>({
    max: MAX_CONNECTIONS,
    dispose: (client) => void end(client),
  });

  async call(outbound: Outbound): Promise<Answer> {
    const { contract, upstream, input, deadline } = outbound;
    const sent = Object.entries(outbound.headers).filter(([name]) => upstream.url && CREDENTIAL_HEADERS.includes(name));
    const key = canonical([upstream.url, upstream.command, sent]);
    const client = this.clients.get(key) ?? this.connect(key, outbound, Object.fromEntries(sent));
    try {
      // Not `callTool`, which would refuse the very drift that we are here to record.
      const params = { name: upstream.tool ?? contract.tool_name, arguments: input };
      const result = await (await client).request(
        { method: "tools/call", params },
        { signal: deadline, timeout: MAX_WAIT_MS },
      );
      return answerOf(JSON.parse(JSON.stringify(result)));
    } catch (error) {
      if (error instanceof ProtocolError) return failure(CLIENT_MISTAKES[error.code] ?? 500, error.message);
      // The next call connects anew. This one is not sent again: it may have taken effect.
      if (!deadline.aborted && this.clients.peek(key) === client) this.clients.delete(key);
      const { status } = error as { status?: unknown };
      if (typeof status === "number" && status >= 400 && status <= 599) return failure(status);
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.clients.values()].map(end));
  }

  private connect(key: string, { upstream, deadline }: Outbound, headers: Record<string, string>): Promise<Client> {
    const [command = "", ...args] = upstream.command ?? [];
    const { TOOLQUAKE_TOKEN: _, ...env } = process.env as Record<string, string>;
    const transport = upstream.url
      ? new StreamableHTTPClientTransport(new URL(upstream.url), { requestInit: { headers, redirect: "manual" } })
      : new StdioClientTransport({ command, args, env, stderr: "ignore" });
    const client = new Client(
      { name: "toolquake", version: "1" },
      { versionNegotiation: { mode: upstream.url ? "auto" : "legacy" } },
    );
    const connected = client.connect(transport, { signal: deadline }).then(() => client);
    const forget = (): void => void (this.clients.peek(key) === connected && this.clients.delete(key));
    client.onclose = forget;
    connected.catch(forget);
    this.clients.set(key, connected);
    return connected;
  }
}

async function end(client: Promise<Client>): Promise<void> {
  await client.then((connected) => connected.close()).catch(() => {});
}

function failure(status: number, message?: string): Answer {
  return { status, output: errorBody(status, message) };
}

function answerOf(result: JsonObject): Answer {
  const content = (result.content ?? []) as Json[];
  const text = content.flatMap((block) => fieldOf(block, "text") ?? []).join("\n");
  // MCP gives a tool's failure no status. It is the tool's own answer, so not a 5xx.
  if (result.isError) return { ...failure(400, text), content };
  const output = result.structuredContent ?? tryParse(text);
  return output === undefined ? { status: 200, output: text, text: true, content } : { status: 200, output, content };
}
