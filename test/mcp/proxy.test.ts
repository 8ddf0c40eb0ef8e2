import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import { newerServer, olderServer, TOOLS } from "./real-server.mjs";
import { connect, LEGACY, MODERN, opening, POLL, piped, post, request, SDKS, toolCall } from "./support.js";

const PROGRAM = join(import.meta.dirname, "real-server.mjs");
const NEWEST = "SDK 2, 2026-07-28";
const LONG = "1234567890123456789";
const CHALLENGE = 'Bearer error="invalid_token", resource_metadata="https://example.com/metadata"';
const said = (text) => ({ content: [{ type: "text", text }] });

const servers = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});
async function listening(listener) {
  const server = createServer(listener);
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const listenerOf = (factory, options = {}) =>
  getRequestListener(createMcpHandler(factory, options).fetch, { overrideGlobalObjects: false });

function withSessions() {
  const sessions = new Map();
  return async (incoming, response) => {
    let transport = sessions.get(incoming.headers["mcp-session-id"]);
    if (!transport) {
      const onsessioninitialized = (id) => void sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await olderServer().connect(transport);
    }
    await transport.handleRequest(incoming, response);
  };
}

/** A sandbox in front of what `import` finds at this source. */
async function inFrontOf(source, env = {}) {
  const cwd = folder();
  const imported = await toolquake(["import", ...source, "--upstream", "--out", "contracts"], { cwd, env });
  expect(imported.stderr).toBe("");
  return serve({ cwd, env });
}

const callTool = (sdk, client, params, options) =>
  sdk === "SDK 1" ? client.callTool(params, undefined, options) : client.callTool(params, options);

const plain = (arbitrary) => arbitrary.map((value) => JSON.parse(JSON.stringify(value)));
const word = fc.stringMatching(/^[a-z]{1,6}$/);
const text = fc.string({ unit: "grapheme", maxLength: 12 });
const anyValue = fc.jsonValue({ maxDepth: 2 }).filter((value) => !JSON.stringify(value).includes("__proto__"));
const fields = fc.dictionary(word, anyValue, { maxKeys: 3 });
const meta = fc.dictionary(word, anyValue, { minKeys: 1, maxKeys: 2 });
const some = (shape, ...requiredKeys) => fc.record(shape, { requiredKeys });
const is = fc.constant;
const extras = { annotations: some({ audience: is(["user"]), priority: is(0.5) }), _meta: meta };
const data = fc.base64String({ maxLength: 12 });
const block = fc.oneof(
  some(
    {
      type: is("text"),
      text: fc.oneof(
        text,
        fields.map((one) => JSON.stringify(one, null, 1)),
      ),
      ...extras,
    },
    "type",
    "text",
  ),
  some({ type: fc.constantFrom("image", "audio"), mimeType: is("a/b"), data, ...extras }, "type", "mimeType", "data"),
  fc.record({ type: is("resource_link"), uri: is("file:///a"), name: word }),
  fc.record({ type: is("resource"), resource: fc.record({ uri: is("file:///a"), text }) }),
);
const result = some(
  { content: fc.array(block, { maxLength: 3 }), structuredContent: fields, isError: fc.boolean(), _meta: meta },
  "content",
);
const code = fc.constantFrom(-32602, -32603, -32601, -32000, 401, 7);
const progress = fc.array(some({ progress: fc.nat(), total: fc.nat(), message: text }, "progress"), { maxLength: 3 });
const script = fc.oneof(
  { weight: 3, arbitrary: some({ result, progress, echo: is(true), other: anyValue }, "result") },
  {
    weight: 1,
    arbitrary: some({ error: some({ code, message: word, data: anyValue }, "code", "message"), progress }, "error"),
  },
);
const anyCall = plain(some({ name: is("play"), arguments: script, _meta: meta }, "name", "arguments"));

/** All that a client gets of one call. Progress is read off the transport, since SDK 1 may drop the last of it. */
function exchanges(sdk, client) {
  let reports = [];
  const { onmessage } = client.transport;
  client.transport.onmessage = (message, extra) => {
    if (message.method === "notifications/progress") reports.push({ ...message.params, progressToken: undefined });
    onmessage(message, extra);
  };
  return async (params) => {
    reports = [];
    const outcome = await callTool(sdk, client, params, { onprogress() {} }).then(
      ({ _meta: { "io.modelcontextprotocol/serverInfo": _, ...meta } = {}, ...result }) => ({ result, meta }),
      ({ code, message, data }) => ({ error: { code, message, data } }),
    );
    return { ...outcome, reports };
  };
}

describe.each([
  ["SDK 1 with sessions", withSessions, ["SDK 1", "SDK 2, older revisions"]],
  ["SDK 2", () => listenerOf(newerServer), Object.keys(SDKS)],
  ["SDK 1 on stdio", "older", ["SDK 1"]],
  ["SDK 2 on stdio, in 2026-07-28 alone", "newest", [NEWEST]],
])("in front of a server of %s", (_, kind, sdks) => {
  let sandbox;
  let real;
  beforeAll(async () => {
    real = typeof kind === "string" ? { args: [PROGRAM, kind] } : await listening(kind());
    sandbox = await inFrontOf(
      real.args ? ["--command", `"${process.execPath}" "${PROGRAM}" ${kind}`] : [`${real}/mcp`],
    );
  });

  test.each(sdks)("%s gets what it would get directly, and again in a replay", async (sdk) => {
    const trace = await sandbox.open();
    const clients = await Promise.all([connect(sdk, real), connect(sdk, trace.url)]);
    for (const client of clients) {
      expect([client.getInstructions(), (await client.listTools()).tools]).toEqual([
        "Play first, and then wait.",
        TOOLS,
      ]);
    }
    const [directly, proxied] = clients.map((client) => exchanges(sdk, client));
    const seen = [];
    const isEqual = async (params) => {
      const direct = await directly(params);
      expect(await proxied(params)).toEqual(direct);
      seen.push([params, direct]);
    };
    await fc.assert(fc.asyncProperty(anyCall, isEqual), { seed: 15, numRuns: 40 });
    for (const has of [({ error }) => error?.data, ({ reports }) => reports.length, ({ meta }) => meta?.heard])
      expect(seen.some(([, direct]) => has(direct))).toBe(true);

    const replay = (await sandbox.control(`/api/traces/${trace.id}/replay`, {})).json();
    const replayed = exchanges(sdk, await connect(sdk, replay.url));
    for (const [params, direct] of seen) expect(await replayed(params)).toEqual({ ...direct, reports: [] });
    expect((await toolquake(["replay", trace.id], { cwd: sandbox.cwd })).stdout).toContain("IDENTICAL");
  });

  test.each(["SDK 1", NEWEST])(
    "progress reaches %s while the call runs, and its cancellation the server",
    async (sdk) => {
      const trace = await sandbox.open();
      const client = await connect(sdk, trace.url);
      const cancel = new AbortController();
      const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
      const waiting = callTool(sdk, client, { name: "wait", arguments: { id: trace.id } }, options);
      await expect(waiting).rejects.toThrow(/abort/i);
      await expect.poll(async () => (await sandbox.call("asking", "waits")).json()[trace.id], POLL).toBe("cancelled");
      await expect
        .poll(async () => (await trace.read()).calls[0]?.result.output.message, POLL)
        .toBe("The client cancelled the call");
    },
  );
});

describe("progress", () => {
  const files = {
    "contracts/tools.yaml": TOOLS.map(({ name }) => ({
      tool_name: name,
      input_schema: {},
      upstream: { command: [process.execPath, PROGRAM, "older"] },
    })),
  };
  const reporting = (name, input) => request("tools/call", { name, arguments: input, _meta: { progressToken: "p" } });
  const play = () => reporting("play", { progress: [{ progress: 1 }], result: said("done") });

  test("goes with a delay, and gives way to a fault that replaces the reply", async () => {
    const sandbox = await serve({ files });
    const under = async (rule) => post((await sandbox.open({ rules: [rule] })).url, play());
    expect((await under({ fault: "latency", ms: 1 })).text).toMatch(/^(event: message\ndata: .*\n\n){2}$/);
    expect(await under({ fault: "error", phase: "after" })).toMatchObject({ status: 503 });
  });

  test("and cancellation pass a sandbox on stdio too", async () => {
    const host = piped(["serve"], { cwd: folder(files) });
    const waiting = reporting("wait", { id: "mine" });
    host.write(waiting);
    await expect.poll(() => host.printed.stdout, POLL).toContain('"params":{"progress":0,"progressToken":"p"}');
    host.write({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: waiting.id } });
    const waits = async () => (await host.ask(toolCall("waits"))).json().result.structuredContent;
    await expect.poll(waits, POLL).toEqual({ mine: "cancelled" });
    host.child.stdin.end();
    expect((await host.done).stdout).not.toContain(`"id":${waiting.id}`);
  });
});

describe("in front of a server that reads its headers", () => {
  const heard = [];
  const revoked = new Set(["Bearer dead"]);
  const KEY = { authorization: "Bearer good" };
  let url;
  let sandbox;
  beforeAll(async () => {
    const region = { type: "string", "x-mcp-header": "Region" };
    const inputSchema = fromJsonSchema({ type: "object", properties: { region } });
    const listener = listenerOf(() => {
      const server = new McpServer({ name: "strict", version: "1" });
      server.registerTool("locate", { inputSchema }, ({ region }) => said(`In ${region}`));
      return server;
    });
    url = await listening((incoming, response) => {
      const { authorization = "Bearer dead" } = incoming.headers;
      heard.push(incoming.headers);
      if (!revoked.has(authorization)) return listener(incoming, response);
      response.writeHead(401, { "www-authenticate": CHALLENGE, "content-type": "text/plain" }).end("Sign in");
    });
    sandbox = await inFrontOf([`${url}/mcp`, "--header", `Authorization: ${KEY.authorization}`]);
  });

  const refusalOf = ({ status, headers, text }) => [status, headers["www-authenticate"], headers["content-type"], text];
  const locate = (revision) => toolCall("locate", { region: "东京" }, revision);

  test.each([LEGACY, MODERN])("its 401 reaches a client of %s that connects, lists or calls", async (revision) => {
    const trace = await sandbox.open();
    const headers = { authorization: `Bearer ${revision}` };
    expect((await post(trace.url, opening(revision), { headers })).status).toBe(200);
    revoked.add(headers.authorization);
    const messages = [request("tools/list", {}, revision), locate(revision)];
    const replies = [
      ...[opening(revision), ...messages].map((message) => post(trace.url, message)),
      ...messages.map((message) => post(trace.url, message, { headers })),
    ];
    expect((await Promise.all(replies)).map(refusalOf)).toEqual(
      Array(5).fill([401, CHALLENGE, "text/plain", "Sign in"]),
    );
    expect((await trace.read()).calls).toMatchObject(Array(2).fill({ result: { status: 401 }, faults: [] }));

    const replay = (await sandbox.control(`/api/traces/${trace.id}/replay`, {})).json();
    heard.length = 0;
    expect((await post(replay.url, opening(revision))).status).toBe(200);
    expect([refusalOf(await post(replay.url, locate(revision))), heard]).toEqual([refusalOf(await replies[0]), []]);
  });

  test("each call has its own client's headers, and so has the handshake", async () => {
    for (const id of ["first", "second"]) {
      heard.length = 0;
      const headers = { ...KEY, "x-request-id": id, "x-mcp-toolsets": "all", cookie: "a=b", "user-agent": "mine" };
      await post(`${sandbox.url}/t/headers`, locate(), { headers: { ...headers, "mcp-session-id": "ours" } });
      expect(heard).toMatchObject(Array(id === "first" ? 2 : 1).fill(headers));
      expect(heard.at(-1)).not.toHaveProperty("mcp-session-id");
    }
  });

  test("Mcp-Param-* is worked out for an older client and for a call by name", async () => {
    expect((await post(sandbox.url, locate(), { headers: KEY })).json().result).toEqual(said("In 东京"));
    expect((await sandbox.call("by-name", "locate", { region: "eu" }, { headers: KEY })).text).toBe("In eu");
  });

  test("the newest client's own Mcp-Param-* passes, right or wrong", async () => {
    const call = toolCall("locate", { region: "eu" }, MODERN);
    const replies = [];
    for (const own of [{ "mcp-param-region": "eu" }, { "mcp-param-region": "us" }, {}]) {
      const [direct, proxied] = await Promise.all(
        [url, sandbox.url].map((base) => post(base, call, { headers: { ...KEY, ...own } })),
      );
      expect([proxied.json().id, proxied.json().error]).toEqual([call.id, direct.json().error]);
      replies.push([direct.status, proxied.status]);
    }
    expect(replies).toEqual([
      [200, 200],
      [400, 400],
      [400, 400],
    ]);
  });

  test("import and calls go by HTTP_PROXY", async () => {
    const asked = [];
    const proxy = await listening((incoming, response) => {
      asked.push(`${incoming.url} ${incoming.headers["mcp-method"]}`);
      const onward = httpRequest(`${url}/mcp`, { method: incoming.method, headers: incoming.headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(onward);
    });
    const env = { HTTP_PROXY: proxy, http_proxy: proxy, NO_PROXY: "", no_proxy: "" };
    const behind = await inFrontOf([`${url}/mcp`, "--header", `Authorization: ${KEY.authorization}`], env);
    expect((await post(behind.url, locate(), { headers: KEY })).json().result).toEqual(said("In 东京"));
    expect(asked).toEqual(expect.arrayContaining([`${url}/mcp tools/list`, `${url}/mcp tools/call`]));
  });
});

describe("in front of services that read bytes", () => {
  // Each answers with the text of the arguments that it got.
  const ECHO = String.raw`
    require("readline").createInterface(process.stdin).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      const text = /"arguments":(.*?\]\})/.exec(line)?.[1];
      const result = method === "initialize"
        ? '{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"a","version":"1"}}'
        : '{"content":[{"type":"text","text":' + JSON.stringify(text) + '}],"structuredContent":' + text + "}";
      if (id !== undefined) console.log('{"jsonrpc":"2.0","id":' + id + ',"result":' + result + "}");
    });`;
  const BYTES = Buffer.from([0x89, 0xff, 0x00]);
  let sandbox;
  beforeAll(async () => {
    const rest = await listening(async (incoming, response) => {
      const body = await buffer(incoming);
      const { type, location } = JSON.parse(body);
      if (location) return response.writeHead(303, { location }).end();
      response.writeHead(200, { "content-type": type ?? "application/json" }).end(type ? BYTES : body);
    });
    const contracts = (upstreams) => ({
      "contracts/tools.yaml": Object.entries(upstreams).map(([tool_name, upstream]) => ({
        tool_name,
        input_schema: {},
        upstream,
      })),
    });
    const piping = { command: [process.execPath, "-e", ECHO] };
    const inner = await serve({ files: contracts({ piping }) });
    sandbox = await serve({ files: contracts({ piping, rest, chained: { url: `${inner.url}/mcp`, tool: "piping" } }) });
  });

  test.each(["piping", "chained", "rest"])("long integers reach %s, and come back, digit for digit", async (tool) => {
    const input = `{"id":${LONG},"also":["${LONG}",-${LONG}]}`;
    const spelled = (message) => JSON.stringify(message).replace('"INPUT"', input);
    for (const message of [toolCall(tool, "INPUT"), [request("ping"), toolCall(tool, "INPUT")]]) {
      const { text } = await post(`${sandbox.url}/t/long`, spelled(message));
      expect(text).toContain(`"text":${JSON.stringify(input)}`);
      expect(text).toContain(`"structuredContent":${input}`);
    }
    expect((await http(`${sandbox.url}/tools/${tool}`, { body: input })).text).toBe(input);
  });

  test("a 303 is a success that says where its outcome is", async () => {
    const location = "https://example.com/jobs/1";
    const { result } = (await post(sandbox.url, toolCall("rest", { location }))).json();
    expect(result).toEqual({ ...said(JSON.stringify({ location })), structuredContent: { location } });
  });

  const blob = BYTES.toString("base64");
  test.each([
    ["image/png", { type: "image", mimeType: "image/png", data: blob }],
    ["audio/ogg; codecs=opus", { type: "audio", mimeType: "audio/ogg", data: blob }],
    ["application/pdf", { type: "resource", resource: { uri: "tool:rest", mimeType: "application/pdf", blob } }],
  ])("a reply of %s is a block of its kind", async (type, block) => {
    const client = await connect("SDK 1", sandbox.url);
    expect(await client.callTool({ name: "rest", arguments: { type } })).toEqual({ content: [block] });
  });
});
