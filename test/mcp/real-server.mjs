// A server of either official SDK that does as its arguments say. Run as a program, it speaks over stdio.
import { Server as Server1 } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { Server as Server2 } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const inputSchema = { type: "object", properties: {} };
const ABOUT = [
  { name: "real", version: "1" },
  { capabilities: { tools: {} }, instructions: "Play first, and then wait." },
];

export const TOOLS = [
  {
    name: "play",
    title: "Play",
    description: "Reports progress, and gives a result or an error",
    inputSchema,
    annotations: { title: "Play it", destructiveHint: true, openWorldHint: false },
    icons: [{ src: "https://example.com/play.png", mimeType: "image/png", sizes: ["48x48"] }],
    _meta: { "example.com/ui": { frame: "ui://play" } },
  },
  { name: "wait", description: "Reports once, and waits to be cancelled", inputSchema },
  { name: "waits", description: "How each wait stands", inputSchema, annotations: { readOnlyHint: true } },
];

const waits = {};

async function call({ name, arguments: input, _meta = {} }, notify, signal) {
  const { progressToken, ...meta } = _meta;
  const report = (step) =>
    progressToken !== undefined && notify({ method: "notifications/progress", params: { ...step, progressToken } });
  if (name === "waits") return { content: [], structuredContent: waits };
  if (name === "wait") {
    waits[input.id] = "waiting";
    signal.addEventListener("abort", () => Object.assign(waits, { [input.id]: "cancelled" }));
    await report({ progress: 0 });
    return new Promise(() => {});
  }
  for (const step of input.progress ?? []) await report(step);
  if (input.error) throw Object.assign(new Error(input.error.message), input.error);
  return input.echo ? { ...input.result, _meta: { heard: { input, meta } } } : input.result;
}

export function olderServer() {
  const server = new Server1(...ABOUT);
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
    call(params, extra.sendNotification, extra.signal),
  );
  return server;
}

export function newerServer() {
  const server = new Server2(...ABOUT);
  server.setRequestHandler("tools/list", () => ({ tools: TOOLS }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => call(params, mcpReq.notify, mcpReq.signal));
  return server;
}

if (process.argv[1] === import.meta.filename) {
  if (process.argv[2] === "older") await olderServer().connect(new StdioServerTransport());
  else serveStdio(newerServer, { legacy: "reject" });
}
