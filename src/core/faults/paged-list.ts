import { MCP_LIST_TOOLS } from "../contract/schema.js";
import { choice, count } from "../fields.js";
import { fieldOf, type Json, type JsonObject } from "../json.js";
import { defineFault } from "./fault.js";

export const pagedList = defineFault({
  cause: "The MCP server lists its tools in pages",
  class: "wrong_result",
  phase: "after",
  settings: {
    page_size: count.default(1),
    last_cursor: choice("last_cursor", ["none", "repeated", "empty"]).default("none"),
  },
  check(rule) {
    const { tool } = rule as { tool?: string[] };
    return tool?.includes(MCP_LIST_TOOLS) === false ? `paged_list needs "tool: ${MCP_LIST_TOOLS}"` : undefined;
  },
  suits: ({ contract }) => contract.tool_name === MCP_LIST_TOOLS,
  // The record of a listing holds no tools, so its output only says how `pageOf` is to cut them.
  alter: ({ page_size, last_cursor }) => ({ page_size, last_cursor }),
});

/** The page at this cursor, given the listing's delivered output. A cursor that we did not give is the start. */
export function pageOf(tools: Json[], cursor: string | undefined, output: Json | undefined): JsonObject {
  const start = Number(/^from-(\d+)$/.exec(cursor ?? "")?.[1] ?? 0);
  const end = start + Number(fieldOf(output, "page_size") ?? tools.length);
  const afterLast = fieldOf({ repeated: `from-${start}`, empty: "" }, String(fieldOf(output, "last_cursor")));
  const nextCursor = end < tools.length ? `from-${end}` : afterLast;
  return { tools: tools.slice(start, end), ...(nextCursor !== undefined && { nextCursor }) };
}
