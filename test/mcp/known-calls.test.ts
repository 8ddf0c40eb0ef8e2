// A call of a known form goes without the official server. Its reply must be that server's, to the byte.
import { Server } from "@modelcontextprotocol/server";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { startSandbox } from "../../dist/index.js";
import { http } from "../support/serve.js";
import { RULES, TABLE } from "./fault-table.js";
import { connect, headersFor, LEGACY, MODERN, NOTES, request, SDKS, toolCall } from "./support.js";

const KEY = "io.modelcontextprotocol/";
const REVISIONS = [undefined, "2024-11-05", "2025-03-26", "2025-06-18", LEGACY, MODERN];
const echo = { tool_name: "echo", input_schema: { type: "object" }, responses: [{ output: `\${input.value}` }] };

let sandbox;
let officialServers;
beforeAll(async () => {
  sandbox = await startSandbox({ contracts: [NOTES[1], echo], timeScale: 0 });
  officialServers = vi.spyOn(Server.prototype, "connect");
});
afterAll(() => {
  officialServers.mockRestore();
  return sandbox.stop();
});

const headersIn = (revision, message) => ({
  ...headersFor(message),
  ...(revision && { "mcp-protocol-version": revision }),
});

/** What the client got, what a new trace recorded, and whether the official server was asked. */
async function exchange(message, headers, rules) {
  const trace = await sandbox.openTrace({ seed: "1", rules });
  officialServers.mockClear();
  const { status, text, reset, headers: got } = await http(trace.mcpUrl, { body: message, headers });
  const { date: _, ...others } = JSON.parse(JSON.stringify(got).replaceAll(trace.id, "ID"));
  const calls = (await trace.read()).calls.map(({ at_ms: _, ...call }) => call);
  const seen = { status, text, reset, headers: others, calls };
  return { seen, wasAsked: officialServers.mock.calls.length > 0 };
}

let lastForm = 0;
/** Holds the reply against that to the same call in a form never seen, and says if it went without the official server. */
async function wentDirectly(message, headers, rules = []) {
  const unknown = { ...headers, "content-type": `${headers["content-type"]}; form=${++lastForm}` };
  const official = await exchange(message, unknown, rules);
  const { seen, wasAsked } = await exchange(message, headers, rules);
  expect(seen).toEqual(official.seen);
  expect(official.wasAsked || seen.calls.length === 0).toBe(true);
  return !wasAsked && seen.calls.length > 0;
}

async function introduce(tool, revision) {
  const message = toolCall(tool, {}, revision);
  const headers = headersIn(revision, message);
  await exchange(message, headers);
  return headers;
}

describe.each([LEGACY, MODERN])("in revision %s", (revision) => {
  test("each fault that ends its reply shows the same", async () => {
    const headers = await introduce("list_notes", revision);
    const ending = Object.keys(TABLE).filter((name) => !{ ...TABLE[name].mcp, ...TABLE[name].sockets }.silent);
    expect(ending.length).toBeGreaterThan(20);
    for (const name of ending) {
      const rules = RULES.filter(({ id }) => id === name || id === `${name} too`);
      expect(await wentDirectly(toolCall("list_notes", { folder: name }, revision), headers, rules), name).toBe(true);
    }
  });

  test("any output shows the same", async () => {
    const headers = await introduce("echo", revision);
    // The official server drops a field of that name from `structuredContent`, in the older revisions.
    const outputs = fc.jsonValue({ maxDepth: 2 }).filter((value) => !JSON.stringify(value).includes("__proto__"));
    const same = fc.asyncProperty(outputs, (value) => wentDirectly(toolCall("echo", { value }, revision), headers));
    await fc.assert(same, { seed: 1, numRuns: 25 });
  });
});

test("a call that differs from a known one in any part is taken or refused as the official server would", async () => {
  for (const revision of REVISIONS) await introduce("list_notes", revision);
  const odd = [undefined, null, 7, 1.5, 2 ** 53, "", "debug", [], {}];
  const changesOf = (part, names, values) => names.flatMap((name) => values.map((value) => [part, name, value]));
  const reserved = ["protocolVersion", "clientCapabilities", "clientInfo", "logLevel", "related-task"];
  const changes = [
    ...changesOf("message", ["jsonrpc", "id", "method", "params", "result"], odd),
    ...changesOf("params", ["name", "arguments", "_meta", "task", "requestState"], odd),
    ...changesOf("meta", ["progressToken", "own", ...reserved.map((name) => KEY + name)], odd),
    ...changesOf("headers", ["accept", "content-type", "mcp-method", "mcp-name"], ["", "text/plain"]),
    ...changesOf("headers", ["mcp-protocol-version"], [LEGACY, MODERN, "2030-01-01"]),
  ];
  const direct = new Set();
  for (const [index, [part, name, value]] of changes.entries()) {
    for (const revision of [MODERN, REVISIONS[index % (REVISIONS.length - 1)]]) {
      const message = request("tools/call", { name: "list_notes", _meta: {} }, revision);
      const headers = headersIn(revision, message);
      ({ message, params: message.params, meta: message.params._meta, headers })[part][name] = value;
      if (await wentDirectly(message, headers)) direct.add(revision).add(name);
      else await wentDirectly(message, headers);
    }
  }
  expect([...direct]).toEqual(expect.arrayContaining([...REVISIONS, "id", "arguments", "progressToken", "own"]));
});

test.each(Object.keys(SDKS))("the second call of %s goes without the official server", async (sdk) => {
  const client = await connect(sdk, (await sandbox.openTrace()).url);
  const call = (value) => client.callTool({ name: "echo", arguments: { value }, _meta: { own: value } });
  await call({ turn: 1 });
  officialServers.mockClear();
  expect((await call({ turn: 2 })).structuredContent).toEqual({ turn: 2 });
  expect(officialServers).not.toHaveBeenCalled();
});
