// An MCP server that lists one tool a page. Run as a program, it speaks over stdio.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export function pagedServer(names, { endless = false } = {}) {
  const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    const at = Number(params?.cursor ?? 0);
    const nextCursor = at + 1 < names.length ? `${at + 1}` : endless ? "0" : undefined;
    return { tools: [{ name: names[at], inputSchema: { type: "object" } }], nextCursor };
  });
  return server;
}

if (process.argv[1] === import.meta.filename)
  await pagedServer(process.argv.slice(2)).connect(new StdioServerTransport());
