import { Client, ProtocolError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import * as z from "zod";
import { canonical, type Json, type JsonObject } from "../core/json.js";
import { withoutOwnSecrets } from "../core/secrets.js";
import { fetchByProxy } from "../network/fetch.js";

const TIMEOUT_MS = 60_000;
const MAX_PAGES = 1000;
// Looser than the protocol, so that one bad tool is reported by name and does not spoil the list.
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export type McpServer = { url: string; headers: Record<string, string> } | { command: string[] };

function transportTo(server: McpServer): StreamableHTTPClientTransport | StdioClientTransport {
  if ("url" in server) {
    const requestInit = { headers: server.headers, redirect: "manual" } as const;
    return new StreamableHTTPClientTransport(new URL(server.url), { requestInit, fetch: fetchByProxy });
  }
  const [command = "", ...args] = server.command;
  return new StdioClientTransport({ command, args, env: withoutOwnSecrets(process.env) });
}

/** A live server's tools, from every page, and its instructions. No tool is called. */
export async function listTools(server: McpServer): Promise<JsonObject> {
  const client = new Client({ name: "toolquake-import", version: "1" }, { versionNegotiation: { mode: "auto" } });
  try {
    await client.connect(transportTo(server), { timeout: TIMEOUT_MS });
    return { tools: await allPages(client), instructions: client.getInstructions() ?? null };
  } finally {
    await client.close();
  }
}

/** An empty cursor is a cursor. A server that means "no more" by it refuses it, or answers with nothing new. */
async function allPages(client: Client): Promise<Json[]> {
  const tools = new Map<string, Json>();
  const cursors = new Set<string>();
  for (let pages = 0, cursor: string | undefined; pages < MAX_PAGES; pages++) {
    const request = { method: "tools/list", params: cursor === undefined ? {} : { cursor } };
    const page = await client.request(request, pageSchema, { timeout: TIMEOUT_MS }).catch((error) => {
      if (cursor === "" && (error instanceof ProtocolError || error.status === 400))
        return { tools: [], nextCursor: null };
      throw error;
    });
    const before = tools.size;
    for (const tool of page.tools) tools.set(canonical(tool), tool as Json);
    const { nextCursor } = page;
    const nothingNew = tools.size === before;
    const startedOver = cursor === "" && nothingNew && (page.tools.length > 0 || nextCursor === "");
    if (typeof nextCursor !== "string" || startedOver) return [...tools.values()];
    if (cursors.has(nextCursor) && nothingNew) break;
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
  throw new Error("its list of tools never ends");
}
