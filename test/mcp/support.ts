import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll } from "vitest";
import { folder, MAIN, start, storeVariable, toolquake } from "../support/cli.js";
import { http } from "../support/serve.js";

/** Two small tools, `list_notes` and `add_note`. */
export const NOTES = ["--contracts", join(import.meta.dirname, "notes")];
export const MILK = { text: "Buy milk", at: "2026-01-02T08:00:00Z" };
export const MEI = { text: "Call Mei", at: "2026-01-03T08:00:00Z" };
export const LISTED = { notes: [MILK, MEI] };

export const MODERN = "2026-07-28";
export const LEGACY = "2025-11-25";
export const POLL = { timeout: 20_000 };
const ME = { name: "test", version: "1" };

let lastId = 0;
export function request(method, params = {}, revision = LEGACY) {
  const envelope = revision === MODERN && {
    _meta: {
      "io.modelcontextprotocol/protocolVersion": revision,
      "io.modelcontextprotocol/clientCapabilities": {},
      ...params._meta,
    },
  };
  return { jsonrpc: "2.0", id: ++lastId, method, params: { ...params, ...envelope } };
}

export const toolCall = (name, args = {}, revision = LEGACY) =>
  request("tools/call", { name, arguments: args }, revision);
export const opening = (revision = LEGACY) =>
  revision === MODERN
    ? request("server/discover", {}, MODERN)
    : request("initialize", { protocolVersion: revision, capabilities: {}, clientInfo: ME });
export const cancelling = ({ id }) => ({
  jsonrpc: "2.0",
  method: "notifications/cancelled",
  params: { requestId: id },
});

export function headersFor({ method, params }) {
  const revision = params?._meta?.["io.modelcontextprotocol/protocolVersion"];
  return {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    ...(revision && { "mcp-protocol-version": revision, "mcp-method": method }),
    ...(revision && params.name && { "mcp-name": params.name }),
  };
}

/** One message to `URL/mcp`, with nothing between the test and the socket. */
export function post(url, body, { headers = {}, patienceMs = undefined } = {}) {
  return http(`${url}/mcp`, { body, headers: { ...headersFor(body), ...headers }, patienceMs });
}

/** The real command over stdio, with nothing between the test and the pipes. `ask` answers as `http` does. */
export function piped(args, options = {}) {
  const running = start([...args, "--stdio"], options);
  const waiting = new Map();
  createInterface(running.child.stdout).on("line", (text) => waiting.get(Number(/"id":(\d+)/.exec(text)?.[1]))?.(text));
  const write = (message) => running.child.stdin.write(`${JSON.stringify(message)}\n`);
  const ask = (message, { patienceMs = 20_000 } = {}) =>
    new Promise((resolve) => {
      waiting.set(message.id, (text) => resolve({ text, json: () => JSON.parse(text) }));
      setTimeout(resolve, patienceMs, { silent: true, text: "" }).unref();
      write(message);
    });
  return { ...running, write, ask };
}

export const exported = async (traceId, cwd) => (await toolquake(["export", traceId], { cwd })).json();

export const SDKS = {
  "SDK 1": { Client: Client1, Http: Http1, Stdio: Stdio1 },
  "SDK 2, older revisions": { Client: Client2, Http: Http2, Stdio: Stdio2, mode: "legacy" },
  "SDK 2, 2026-07-28": { Client: Client2, Http: Http2, Stdio: Stdio2, mode: { pin: MODERN } },
};

const clients = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

/** An official client, connected to a URL, to a sandbox that it starts with these arguments, or to `node` with `args`. */
export async function connect(sdk, target, cwd = folder(), httpOptions = {}) {
  const { Client, Http, Stdio, mode } = SDKS[sdk];
  const client = new Client(ME, mode && { versionNegotiation: { mode } });
  clients.push(client);
  await client.connect(
    typeof target === "string"
      ? new Http(new URL(`${target}/mcp`), httpOptions)
      : new Stdio({
          command: process.execPath,
          args: target.args ?? [MAIN, ...target],
          cwd,
          env: storeVariable(cwd),
          stderr: "ignore",
        }),
  );
  return client;
}
