// An MCP server that lists one tool a page. Run as a program, it speaks over stdio.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const usual = (at, last) => [at, at < 2 ? `${at + 1}` : last];

/** For three tools, by kind of server: from the cursor that it got, the index of its page and the next cursor. */
export const EMPTY_CURSORS = {
  "as a cursor": (cursor) => (cursor === undefined ? [0, ""] : usual(Number(cursor || 1))),
  "at the end, and then starts over": (cursor) => usual(Number(cursor ?? 0), ""),
  "at the end, and then repeats its last page": (cursor) => usual(cursor === "" ? 2 : Number(cursor ?? 0), ""),
  "at the end, and then has no tools": (cursor) => usual(cursor === "" ? 3 : Number(cursor ?? 0), ""),
  "at the end, and then refuses it"(cursor) {
    if (cursor === "") throw Object.assign(new Error("Invalid cursor"), { code: -32602 });
    return usual(Number(cursor ?? 0), "");
  },
};

export function pagedServer(names, { endless = false, paging = undefined } = {}) {
  const counting = (cursor = 0) => {
    const at = Number(cursor);
    return [at, at + 1 < names.length ? `${at + 1}` : endless ? "0" : undefined];
  };
  const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    const [at, nextCursor] = (paging ?? counting)(params?.cursor);
    return { tools: names.slice(at, at + 1).map((name) => ({ name, inputSchema: { type: "object" } })), nextCursor };
  });
  return server;
}

if (process.argv[1] === import.meta.filename)
  await pagedServer(process.argv.slice(2)).connect(new StdioServerTransport());
