import { dataFilesAt, isFolder, readText } from "../../../config/files.js";
import { mapAll } from "../../../config/problems.js";
import { parseDefinitions } from "../../../config/source.js";
import { messageOf, UserError } from "../../../core/errors.js";
import type { ImportWishes } from "../../../importers/definition.js";
import { definitionsIn, jsonEntries } from "../../../importers/documents.js";
import type { McpServer } from "../../../importers/mcp-server.js";
import type { ImportItem } from "../../../importers/plan.js";
import { excerpt } from "../../../report/terminal.js";

const SOURCE_FILE = /\.(ya?ml|json|jsonl|ndjson|snap)$/i;
const NOTHING = "it holds no MCP tools, function definitions or OpenAPI operations";

function readFile(file: string, wishes: ImportWishes): ImportItem[] | undefined {
  const text = readText(file);
  const entries = jsonEntries(file, text) ?? parseDefinitions(file, text).map((value) => ({ value }));
  return definitionsIn(file, entries, wishes);
}

/** A folder may hold other data too, which is reported. A file that was named must hold definitions. */
export function readPath(path: string, wishes: ImportWishes): ImportItem[] {
  const files = dataFilesAt(path, SOURCE_FILE);
  if (files.length === 0) throw new UserError(`${path}: there are no JSON or YAML files here`);
  return mapAll(files, (file): ImportItem[] => {
    const found = readFile(file, wishes);
    if (found) return found;
    if (isFolder(path)) return [{ source: file, index: 0, name: null, reason: NOTHING }];
    throw new UserError(`${file}:1:1: ${NOTHING}. A tool has a name, and inputSchema, input_schema or parameters`);
  }).flat();
}

export async function readServer(server: McpServer, wishes: ImportWishes): Promise<ImportItem[]> {
  // A URL's query and user name may be secrets.
  const source =
    "url" in server ? server.url.replace(/\/\/[^/]*@/, "//").replace(/\?.*/s, "") : server.command.join(" ");
  const { listTools } = await import("../../../importers/mcp-server.js");
  const tools = await listTools(server).catch((error) => {
    const cause = excerpt(messageOf(error.cause?.cause ?? error.cause ?? error), 300);
    const remedy = "url" in server ? ". A URL must be a Streamable HTTP endpoint; save an OpenAPI document first" : "";
    throw new UserError(`${source}: could not list this MCP server's tools (${cause})${remedy}`);
  });
  const address = "url" in server ? { url: server.url } : server;
  const found = definitionsIn(source, [{ value: tools }], wishes);
  if (!found) throw new UserError(`${source}: this MCP server lists no tools`);
  return found.map((one) =>
    "draft" in one ? { ...one, draft: { ...one.draft, upstream: { ...address, protocol: "mcp" } } } : one,
  );
}
