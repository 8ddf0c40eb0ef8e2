import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import * as z from "zod";
import type { Json } from "../core/json.js";
import { withoutOwnSecrets } from "../core/secrets.js";

const TIMEOUT_MS = 60_000;
const MAX_PAGES = 1000;
// Looser than the protocol, so that one bad tool is reported by name and does not spoil the list.
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export type McpServer = { url: string; headers: Record<string, string> } | { command: string[] };

function transportTo(server: McpServer): StreamableHTTPClientTransport | StdioClientTransport {
  if ("url" in server) {
    const requestInit = { headers: server.headers, redirect: "manual" } as const;
    return new StreamableHTTPClientTransport(new URL(server.url), { requestInit });
  }
  const [command = "", ...args] = server.command;
  return new StdioClientTransport({ command, args, env: withoutOwnSecrets(process.env) });
}

/** Every page of a live server's tool list. No tool is called. */
export async function listTools(server: McpServer): Promise<Json[]> {
  const client = new Client({ name: "toolquake-import", version: "1" }, { versionNegotiation: { mode: "auto" } });
  try {
    await client.connect(transportTo(server), { timeout: TIMEOUT_MS });
    const pages: Json[][] = [];
    const cursors = new Set<string>();
    for (let cursor: string | undefined; ; ) {
      const request = { method: "tools/list", params: cursor === undefined ? {} : { cursor } };
      const { tools, nextCursor } = await client.request(request, pageSchema, { timeout: TIMEOUT_MS });
      pages.push(tools as Json[]);
      if (!nextCursor) return pages.flat();
      if (cursors.has(nextCursor) || cursors.size === MAX_PAGES) throw new Error("its list of tools never ends");
      cursors.add(nextCursor);
      cursor = nextCursor;
    }
  } finally {
    await client.close();
  }
}
