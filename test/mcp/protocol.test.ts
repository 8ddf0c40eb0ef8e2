import { request as httpRequest } from "node:http";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { toolquake } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import {
  cancelling,
  connect,
  headersFor,
  LEGACY,
  LISTED,
  MODERN,
  NOTES,
  opening,
  POLL,
  post,
  request,
  SDKS,
  toolCall,
} from "./support.js";

let sandbox;
beforeAll(async () => {
  sandbox = await serve({ args: NOTES });
});

const open = (...rules) => sandbox.open({ rules });
const untilCalls = (trace, count) => expect.poll(async () => (await trace.read()).calls, POLL).toHaveLength(count);
const sessionOf = async ({ url }) => ({
  headers: { "mcp-session-id": (await post(url, opening())).headers["mcp-session-id"] },
});

describe.each([LEGACY, MODERN])("in revision %s", (revision) => {
  test.each([[{}], [{ text: 7 }], [["a list"]], ["text"]])("the arguments %j are a recorded isError", async (given) => {
    const trace = await open({ fault: "error" });
    const { result } = (await post(trace.url, toolCall("add_note", given, revision))).json();
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("do not fit") }] });
    expect(result).not.toHaveProperty("structuredContent");
    expect((await trace.read()).calls).toMatchObject([{ arguments: given, invalid: "bad_arguments", faults: [] }]);
  });

  test.each(["list_note", "mcp_connect", "oauth_token"])("%s is a recorded unknown tool", async (name) => {
    const trace = await open();
    const { error } = (await post(trace.url, toolCall(name, {}, revision))).json();
    expect(error).toMatchObject({ code: -32602, message: expect.stringContaining("There is no tool") });
    expect((await trace.read()).calls).toMatchObject([{ invalid: "unknown_tool", via: "mcp" }]);
  });

  test("a declared error is an isError result", async () => {
    const { result } = (await post((await open()).url, toolCall("add_note", { text: "" }, revision))).json();
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("The note is empty") }] });
  });

  test("traceparent in _meta names the trace, unless the URL does", async () => {
    const id = revision.replaceAll("-", "").repeat(4);
    const params = { name: "list_notes", _meta: { traceparent: `00-${id}-00000000000000ab-01` } };
    const traceOf = async (url) => (await post(url, request("tools/call", params, revision))).headers["x-trace-id"];
    expect([await traceOf(sandbox.url), await traceOf(`${sandbox.url}/t/named`)]).toEqual([id, "named"]);
    expect((await sandbox.trace(id)).calls).toHaveLength(1);
  });

  test("connecting and listing meet only the rules that name them", async () => {
    const statuses = async ({ url }) => [
      (await post(url, opening(revision))).status,
      (await post(url, request("tools/list", {}, revision))).status,
    ];
    const spared = await open({ fault: "error" });
    expect([await statuses(spared), (await spared.read()).calls]).toEqual([[200, 200], []]);
    expect(await statuses(await open({ tool: "mcp_connect", fault: "error" }))).toEqual([503, 200]);
    expect(await statuses(await open({ tool: "mcp_list_tools", fault: "error" }))).toEqual([200, 503]);
  });

  test("a listing has no isError, so a fault at the result layer is a JSON-RPC error", async () => {
    const trace = await open({ tool: "mcp_list_tools", fault: "outage" });
    expect((await post(trace.url, request("tools/list", {}, revision))).json().error.code).toBe(-32603);
  });

  test("the sandbox's own refusals are marked", async () => {
    const deep = { folder: JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`) };
    for (const [id, input, code] of [
      ["no%20id", {}, "bad_trace_id"],
      ["deep", deep, "json_too_deep"],
    ]) {
      const reply = await post(`${sandbox.url}/t/${id}`, toolCall("list_notes", input, revision));
      expect([reply.headers["x-toolquake-error"], reply.json().error.data]).toEqual([code, { toolquake_error: code }]);
    }
  });
});

describe("cancelling", () => {
  test.each([
    ["hang", 202],
    ["stalled_body", 200],
  ])("by notification releases %s, in that session alone", async (fault, status) => {
    const trace = await open({ fault });
    const [mine, other] = [await sessionOf(trace), await sessionOf(trace)];
    const call = toolCall("list_notes");
    const hanging = post(trace.url, call, mine);
    await untilCalls(trace, 1);
    await post(trace.url, cancelling(call), other);
    expect(await Promise.race([hanging, trace.read().then(() => "open")])).toBe("open");
    expect((await post(trace.url, cancelling(call), mine)).status).toBe(202);
    const released = await hanging;
    expect([released.status, released.silent]).toEqual([status, undefined]);
  });

  test("by closing the socket releases a hang", async () => {
    const trace = await open({ fault: "hang" });
    const call = toolCall("list_notes", {}, MODERN);
    const sent = httpRequest(`${trace.url}/mcp`, { method: "POST", headers: headersFor(call), agent: false });
    const dropped = new Promise((resolve) => sent.on("error", resolve));
    sent.end(JSON.stringify(call));
    await untilCalls(trace, 1);
    // Only our half, so that we can see the sandbox let go of its own.
    sent.socket.end();
    expect((await dropped).code).toBe("ECONNRESET");
  });

  test.each(Object.keys(SDKS))("%s cancels a hang and carries on", async (sdk) => {
    const trace = await open({ fault: "hang", calls: [1] });
    const client = await connect(sdk, trace.url);
    const call = { name: "list_notes", arguments: {} };
    const cancel = new AbortController();
    const options = sdk === "SDK 1" ? [undefined, { signal: cancel.signal }] : [{ signal: cancel.signal }];
    const hanging = client.callTool(call, ...options);
    await untilCalls(trace, 1);
    cancel.abort();
    await expect(hanging).rejects.toThrow(/abort/i);
    expect((await client.callTool(call)).structuredContent).toEqual(LISTED);
  });
});

describe("a batch", () => {
  const notice = { jsonrpc: "2.0", method: "notifications/initialized" };

  test("is answered member by member", async () => {
    const trace = await open({ tool: "add_note", fault: "error", layer: "jsonrpc" });
    const batch = [toolCall("list_notes"), notice, toolCall("add_note", { text: "a" }), request("ping"), [notice]];
    expect((await post(trace.url, batch)).json()).toMatchObject([
      { id: batch[0].id, result: { structuredContent: LISTED } },
      { id: batch[2].id, error: { code: -32603 } },
      { id: batch[3].id, result: {} },
      { error: { code: -32600 } },
    ]);
    expect(await post(trace.url, [notice, notice])).toMatchObject({ status: 202, text: "" });
  });

  test("meets the rules in its own order", async () => {
    const batch = ["a", "b", "c", "d"].map((text) => toolCall("add_note", { text }));
    await post(`${sandbox.url}/t/in-order`, batch);
    expect((await sandbox.trace("in-order")).calls.map((call) => call.arguments.text).join("")).toBe("abcd");
  });

  test("is lost whole where one member breaks the transport", async () => {
    const trace = await open({ tool: "list_notes", fault: "connection_reset" });
    expect((await post(trace.url, [toolCall("add_note", { text: "a" }), toolCall("list_notes")])).reset).toBe(true);
    expect((await trace.read()).state.notes).toHaveLength(3);
  });
});

describe("bad messages", () => {
  test.each([
    ["{", -32700],
    [Buffer.from([0x22, 0xff, 0x22]), -32700],
    ["[]", -32600],
    [JSON.stringify(Array(101).fill(request("ping"))), -32600],
    ["7", -32600],
  ])("get 400 and an error with no id (%#)", async (body, code) => {
    const reply = await post(sandbox.url, body);
    expect([reply.status, reply.json()]).toEqual([
      400,
      { jsonrpc: "2.0", error: { code, message: expect.any(String) } },
    ]);
  });

  test("GET and DELETE get 405, and a body over the limit 413", async () => {
    for (const method of ["GET", "DELETE"])
      expect(await http(`${sandbox.url}/mcp`, { method })).toMatchObject({ status: 405, headers: { allow: "POST" } });
    const headers = { "content-length": 9 * 2 ** 20 };
    expect((await post(sandbox.url, "{", { headers })).status).toBe(413);
  });

  test("any request gets a response, and whatever was recorded replays", async () => {
    const trace = await open();
    await post(trace.url, JSON.stringify(toolCall("add_note", { text: "a", n: "N" })).replace('"N"', "1e999"));
    const method = fc.constantFrom("tools/call", "tools/list", "initialize", "ping", "subscriptions/listen", "other");
    const named = fc.record({ name: fc.constantFrom("add_note", "list_notes", ""), arguments: fc.jsonValue() });
    const answered = fc.asyncProperty(method, fc.oneof(named, fc.jsonValue()), async (method, params) => {
      const reply = await post(trace.url, { jsonrpc: "2.0", id: 1, method, params });
      expect([reply.status < 500, reply.headers["x-toolquake-error"], reply.json().id]).toEqual([true, undefined, 1]);
    });
    await fc.assert(answered, { seed: 1, numRuns: 100 });
    expect((await toolquake(["replay", trace.id], { cwd: sandbox.cwd })).code).toBe(0);
  });
});

test("drift reaches the caller, unless --mcp-output-schema lets the client refuse it", async () => {
  const strict = await serve({ args: [...NOTES, "--mcp-output-schema"] });
  const rules = [{ fault: "schema_drift", change: "drop_field" }];
  const drifted = async (sdk, { url }) => {
    const client = await connect(sdk, url);
    await client.listTools();
    return client.callTool({ name: "list_notes", arguments: {} });
  };
  for (const sdk of Object.keys(SDKS)) {
    expect((await drifted(sdk, await open(...rules))).structuredContent).toEqual({});
    await expect(drifted(sdk, await strict.open({ rules }))).rejects.toThrow(/output schema/);
  }
});
