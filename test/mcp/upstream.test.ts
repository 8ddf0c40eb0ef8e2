import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { connect, LISTED, NOTES, POLL, post, toolCall } from "./support.js";

const contract = (tool_name, upstream, more = {}) => ({
  [`contracts/${tool_name}.yaml`]: { tool_name, input_schema: { type: "object" }, upstream, ...more },
});

test("in front of the memory server, a lost reply leaves the write there, and the trace replays without it", async () => {
  const server = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
  const cwd = folder({ "memory.mjs": `await import(${JSON.stringify(server)});` });
  const env = { MEMORY_FILE_PATH: join(cwd, "memory.jsonl") };
  await toolquake(["import", "--command", "node memory.mjs", "--upstream", "--out", "contracts"], { cwd, env });
  const entities = [{ name: "Mei", entityType: "person", observations: ["likes tea"] }];
  const visit = async (url) => {
    const client = await connect("SDK 1", url);
    await expect(client.callTool({ name: "create_entities", arguments: { entities } })).rejects.toThrow("fetch failed");
    return client.callTool({ name: "read_graph", arguments: {} });
  };

  const sandbox = await serve({ cwd, env });
  const trace = await sandbox.open({ rules: [{ tool: "create_entities", fault: "connection_reset", phase: "after" }] });
  const graph = await visit(trace.url);
  expect(graph.structuredContent.entities).toEqual(entities);
  expect(readFileSync(env.MEMORY_FILE_PATH, "utf8")).toContain("likes tea");
  expect((await trace.read()).calls).toMatchObject([
    { took_effect: true, result: { status: 200, output: { entities } }, delivery: { kind: "reset" }, warnings: [] },
    { warnings: [] },
  ]);

  await sandbox.stop();
  for (const file of ["memory.mjs", "memory.jsonl"]) rmSync(join(cwd, file));
  expect((await toolquake(["replay", trace.id], { cwd })).stdout).toContain("IDENTICAL");
  expect(await visit((await serve({ command: ["replay", trace.id, "--serve"], cwd, env })).url)).toEqual(graph);
});

describe("in front of a server over HTTP", () => {
  const IMAGE = { type: "image", mimeType: "image/png", data: "AAAA" };
  const spelled = (output) => ({ content: [{ type: "text", text: JSON.stringify(output, null, 2) }] });
  const heard = [];
  let session = "first";

  /** An older server with sessions. It does as the arguments say. */
  const service = createServer(async (request, response) => {
    const send = (status, fields, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", "mcp-session-id": session, ...headers })
        .end(JSON.stringify({ jsonrpc: "2.0", id, ...fields }));
    const { id, method, params } = request.method === "POST" ? await json(request) : {};
    if (!method) return send(405);
    const serverInfo = { name: "service", version: "1" };
    if (method === "initialize")
      return send(200, { result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo } });
    if (request.headers["mcp-session-id"] !== session) return send(request.headers["mcp-session-id"] ? 404 : 400);
    if (method !== "tools/call") return send(202);
    const { status = 200, headers, reply, after_ms } = params.arguments;
    heard.push({ name: params.name, path: request.url, authorization: request.headers.authorization, reply });
    setTimeout(send, after_ms, status, reply, headers).unref();
  });

  let sandbox;
  let modern;
  beforeAll(async () => {
    await once(service.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${service.address().port}/mcp`;
    modern = await serve({ args: NOTES });
    const output_schema = { type: "object", required: ["url"], properties: { url: { type: "string" } } };
    const files = {
      ...contract("plain", { url, tool: "theirs" }),
      ...contract("strict", url, { output_schema, quarantine_unknown_fields: true }),
      ...contract("hasty", { url, timeout_ms: 200 }),
      ...contract("list_notes", `${modern.url}/t/behind/mcp`),
      ...contract("absent", { command: ["./no-such-program"] }),
    };
    sandbox = await serve({ files });
  });
  afterAll(() => service.close().closeAllConnections());

  async function through(tool, input, { rules = [], headers = {} } = {}) {
    const trace = await sandbox.open({ rules });
    const reply = await post(trace.url, toolCall(tool, input), { headers });
    return { reply, result: reply.json().result, call: (await trace.read()).calls[0] };
  }

  test("its own content passes on, through a delay too, with the client's credentials", async () => {
    const result = { content: [{ type: "text", text: "A chart" }, IMAGE] };
    const options = { rules: [{ fault: "latency", ms: 1 }], headers: { authorization: "Bearer hush" } };
    const passed = await through("plain", { reply: { result } }, options);
    expect(passed.result).toEqual(result);
    expect(heard.at(-1)).toMatchObject({ name: "theirs", authorization: "Bearer hush" });
    expect(JSON.stringify(passed.call)).not.toContain("hush");
  });

  test("a fault that changes the output replaces its content", async () => {
    const rules = [{ fault: "empty_result" }];
    const { result } = await through("plain", { reply: { result: spelled({ hits: [1] }) } }, { rules });
    expect(result.content).toEqual([{ type: "text", text: '{"hits":[]}' }]);
  });

  test("a new field is withheld from the text too, and a changed type is flagged", async () => {
    const grown = await through("strict", { reply: { result: spelled({ url: "a", secret: 1 }) } });
    expect(grown.result).toEqual({ content: [{ type: "text", text: '{"url":"a"}' }], structuredContent: { url: "a" } });
    expect(grown.call.warnings).toMatchObject([{ code: "unknown_field_detected", pointer: "/secret" }]);
    const changed = await through("strict", { reply: { result: spelled({ url: { href: "a" } }) } });
    expect(changed.call.warnings).toContainEqual(expect.objectContaining({ code: "contract_violation" }));
  });

  test.each([
    [{ reply: { result: { isError: true, content: [{ type: "text", text: "No such row" }] } } }, 400, /^No such row$/],
    [{ status: 307, headers: { location: "/elsewhere" } }, 502, /Bad Gateway/],
  ])("its failure %j is recorded as real", async (input, status, text) => {
    const before = heard.length;
    const { result, call } = await through("plain", input);
    expect(result).toEqual({ isError: true, content: [{ type: "text", text: expect.stringMatching(text) }] });
    expect([call.result.status, call.faults, heard.length - before]).toEqual([status, [], 1]);
  });

  const BAD_ROW = { code: -32602, message: "Bad row", data: { row: 7 } };
  test.each([
    [{ reply: { error: BAD_ROW } }, 400],
    [{ reply: { error: { code: -32002, message: "No file", data: { uri: "file:///a", tried: 2 } } } }, 500],
    [{ status: 401, headers: { "www-authenticate": "Bearer" } }, 401],
    [{ status: 403, headers: { "www-authenticate": 'Bearer error="insufficient_scope"' } }, 403],
    [{ status: 429, headers: { "retry-after": "7" }, reply: { error: BAD_ROW } }, 429],
    [{ status: 503 }, 503],
  ])("its failure %j is recorded as real, and passes on as it came", async (input, recorded) => {
    const { status = 200, headers = {} } = input;
    const before = heard.length;
    const { reply, call } = await through("plain", input);
    expect([reply, reply.json().error]).toMatchObject([{ status, headers }, input.reply?.error]);
    expect([call.result.status, call.faults, heard.length - before]).toEqual([recorded, [], 1]);
  });

  test("one call's failure leaves the others in flight alone", async () => {
    const slow = through("plain", { after_ms: 500, reply: { result: spelled("slow") } });
    await expect.poll(() => heard.at(-1).reply?.result, POLL).toEqual(spelled("slow"));
    await through("plain", { status: 503 });
    expect((await slow).result).toEqual(spelled("slow"));
  });

  test("a session that it has lost is reopened, and the call runs once", async () => {
    await through("plain", { reply: { result: spelled(1) } });
    [session, heard.length] = ["second", 0];
    expect((await through("plain", { reply: { result: spelled(2) } })).result).toEqual(spelled(2));
    expect(heard).toHaveLength(1);
  });

  test.each([
    ["hasty", "upstream_timeout"],
    ["absent", "upstream_unreachable"],
  ])("%s is the warning %s", async (tool, code) => {
    const { result, call } = await through(tool, { after_ms: 30_000 });
    expect([result.isError, call.faults, call.warnings]).toMatchObject([true, [], [{ code }]]);
  });

  test("one of the newest revision serves a plain HTTP client", async () => {
    expect((await sandbox.call("plain-http", "list_notes")).json()).toEqual(LISTED);
    expect((await modern.trace("behind")).calls).toMatchObject([{ via: "mcp" }]);
  });
});
