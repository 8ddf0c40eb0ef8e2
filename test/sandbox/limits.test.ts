import { EventEmitter, once } from "node:events";
import { connect } from "node:net";
import { beforeAll, describe, expect, it } from "vitest";
import { BodyRoom } from "../../src/server/body-room.js";
import { agentAt, until } from "../runner/support.js";
import { asProcess, folder } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

const env = { NODE_OPTIONS: "--max-old-space-size=256" };
const MIB = 2 ** 20;

let box;
beforeAll(async () => {
  box = await serve({ files: shopFiles(), env });
});

/** A raw connection. `closed` gives all that the sandbox sent before it ended. */
function rawClient(url, start) {
  const socket = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
  let heard = "";
  socket.setEncoding("latin1").on("data", (text) => {
    heard += text;
  });
  socket.write(start);
  return { socket, closed: new Promise((resolve) => socket.on("close", () => resolve(heard))) };
}

const stillAnswers = async () => expect((await box.call("after", "renew")).status).toBe(200);

describe.concurrent("under a heap of 256 MB", () => {
  const nested = (depth) => `${'{"a":'.repeat(depth - 1)}{}${"}".repeat(depth - 1)}`;

  it("refuses JSON over 100 deep", async () => {
    expect((await box.call("deep", "renew", nested(100))).status).toBe(200);
    expect((await box.call("deep", "renew", { text: `\\"${"[".repeat(200)}` })).status).toBe(200);
    for (const depth of [101, 200_000]) {
      const { status, headers, text } = await box.call("deep", "renew", nested(depth));
      expect([status, headers["x-toolquake-error"]]).toEqual([400, "json_too_deep"]);
      expect(text).toContain("100 deep");
    }
  });

  it("refuses millions of levels over MCP and in a form's field", async () => {
    const levels = `${"[".repeat(4_000_000)}${"]".repeat(4_000_000)}`;
    const body = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"renew","arguments":{"a":${levels}}}}`;
    const accept = "application/json, text/event-stream";
    const mcp = await http(`${box.url}/t/deep/mcp`, { body, headers: { accept, "content-type": "application/json" } });
    expect(mcp.json()).toMatchObject({ id: 7, error: { data: { toolquake_error: "json_too_deep" } } });

    const input_schema = { properties: { a: { type: "array" } } };
    const { url } = await box.open({
      contracts: [{ tool_name: "f", input_schema, http: { method: "POST", path: "/f" } }],
    });
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    const form = await http(`${url}/f`, { body: `a=${levels}`, headers });
    expect(form.headers["x-toolquake-error"]).toBe("json_too_deep");
  });

  it.each([{}, { "transfer-encoding": "chunked" }])("refuses a body over 8 MiB (%j)", async (extra) => {
    const headers = { connection: "keep-alive", ...extra };
    const reply = await box.call("large", "search", { query: "x".repeat(8 * 2 ** 20) }, { headers });
    expect([reply.status, reply.headers["x-toolquake-error"]]).toEqual([413, "body_too_large"]);
    expect(reply.text).toContain("8 MiB");
  });

  it("takes a body that comes as a million pieces, under a heap of 64 MB", async () => {
    const own = await serve({ files: shopFiles(), env: { NODE_OPTIONS: "--max-old-space-size=64" } });
    const head =
      "POST /t/t/tools/search HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ntransfer-encoding: chunked";
    const pieces = [...`{"query":${" ".repeat(1_000_000)}"whole"}`].map((char) => `1\r\n${char}\r\n`);
    expect(await rawClient(own.url, `${head}\r\n\r\n${pieces.join("")}0\r\n\r\n`).closed).toMatch(/^HTTP\/1.1 200 /);
    expect((await own.trace("t")).calls[0].arguments).toEqual({ query: "whole" });
  });

  it.each([
    ["a mock", { responses: [{ output: "${input}" }] }],
    ["a handler", { handler: "./echo.mjs#echo" }],
  ])("keeps nothing of the large calls that %s has answered, under a heap of 64 MB", async (_, answerer) => {
    const files = {
      "contracts/echo.json": JSON.stringify({ tool_name: "echo", input_schema: {}, ...answerer }),
      "contracts/echo.mjs": "export const echo = (input) => input;",
    };
    const own = await serve({ files, env: { NODE_OPTIONS: "--max-old-space-size=64" } });
    const body = JSON.stringify({ text: "x".repeat(MIB) });
    for (let nth = 0; nth < 100; nth++) expect((await own.call(`t${nth}`, "echo", body)).text.length).toBe(body.length);
  });

  it("refuses a reply over 8 MiB", async () => {
    const { headers } = await box.call("large", "search", { query: "x".repeat(3 * 2 ** 20) });
    expect(headers["x-toolquake-error"]).toBe("reply_too_large");
  });

  it.each(["a%20b", "x".repeat(129), "%0d%0aSet-Cookie:a", ""])("refuses the trace id %.20j", async (id) => {
    const { status, headers } = await http(`${box.url}/t/${id}/tools/renew`);
    expect([status, headers["x-toolquake-error"]]).toEqual([400, "bad_trace_id"]);
  });

  it.each(["/t/endless/tools/renew", "/t/endless/mcp", "/t/endless/oauth/token", "/api/traces"])(
    "refuses a body with no end at %s, and stops reading it",
    async (path) => {
      const head = `POST ${path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ntransfer-encoding: chunked\r\n\r\n`;
      const { socket, closed } = rawClient(path.startsWith("/api") ? box.controlUrl : box.url, head);
      const chunk = `${MIB.toString(16)}\r\n${" ".repeat(MIB)}\r\n`;
      let sentMib = 0;
      // It reads between writes, which may all complete at once: the final reset would discard an unread reply.
      const write = () => new Promise((sent) => socket.write(chunk, () => setImmediate(sent)));
      for (; !socket.destroyed && sentMib < 1000; sentMib++) await write();
      expect(sentMib).toBeLessThan(1000);
      expect(await closed).toMatch(/^HTTP\/1.1 413 .*8 MiB/s);
      await stillAnswers();
    },
  );

  it("ends a client that sends its headers a byte at a time, and serves others meanwhile", async () => {
    const { socket, closed } = rawClient(box.url, "POST /t/slow/tools/renew HTTP/1.1\r\nhost: localhost\r\nx-slow: ");
    const dripping = setInterval(() => socket.write("x"), 200);
    await once(socket, "connect");
    await stillAnswers();
    expect(await closed.finally(() => clearInterval(dripping))).toMatch(/^HTTP\/1.1 408 /);
  });

  it("takes a body of a million wrong items, and names the first", async () => {
    const contracts = [{ tool_name: "sum", input_schema: { properties: { terms: { items: { type: "string" } } } } }];
    const reply = await (await box.open({ contracts })).call("sum", { terms: new Array(1_000_000).fill(0) });
    expect([reply.status, reply.json().errors]).toEqual([422, [{ pointer: "/terms/0", message: "must be string" }]]);
  });

  it("keeps __proto__ as data, in a call and in starting state", async () => {
    const odd = '{"__proto__":{"query":"inherited"},"constructor":{"prototype":{"query":"inherited"}}}';
    const opened = await box.control("/api/traces", `{"trace_id":"proto","initial_state":${odd}}`);
    expect(opened.status).toBe(201);
    for (const body of [odd, "{}"]) expect((await box.call("proto", "search", body)).status).toBe(422);
    expect((await box.control("/api/traces/proto")).text).toContain(`"arguments":${odd}`);
  });

  it.each([
    [
      "an alias bomb",
      `a0: &a0 [x, x]\n${Array.from({ length: 60 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n")}`,
      "alias",
    ],
    [
      "a merge bomb",
      `a0: &a0 {x: 1}\n${Array.from({ length: 60 }, (_, n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}`).join("\n")}`,
      "alias",
    ],
    ["one long value repeated", `a: &a ${"x".repeat(MIB)}\nb: [${"*a, ".repeat(5000)}]`, "32 MiB"],
    ["a million brackets", `a: ${"[".repeat(1_000_000)}`, "100 deep"],
    ["a file over the limit", " ".repeat(32 * MIB + 1), "32 MiB"],
  ])("refuses %s", async (_, state, cause) => {
    const cwd = folder({ ...shopFiles(), "contracts/state.yaml": state });
    const { code, stderr } = await asProcess(["serve", "--port", "0", "--control-port", "0"], { cwd, env });
    expect([code, stderr.slice(0, 300)]).toEqual([2, expect.stringMatching(`^contracts/state.yaml:.*${cause}`)]);
  });
});

describe("large bodies", () => {
  it("take turns in order, until the patience ends or the client leaves", async () => {
    const [room, leaving, entered] = [new BodyRoom(10), new AbortController(), []];
    const take = (bytes, patienceMs = 60_000, gone = new AbortController().signal) =>
      room.take(bytes, patienceMs, gone).then((free) => free && entered.push(bytes) && free);
    const [first, left, tooLarge, impatient] = [take(6), take(5, 60_000, leaving.signal), take(20), take(1, 1)];
    leaving.abort();
    expect([await left, await impatient]).toEqual([undefined, undefined]);
    for (const free of [await first, await first]) free();
    const last = [take(7), take(3)];
    (await tooLarge)();
    await Promise.all(last);
    expect(entered).toEqual([6, 20, 7, 3]);
  });

  it("wait for a real service's call and not for a hang, and one that was given up is counted as lost", async () => {
    const answers = new EventEmitter();
    const service = await agentAt(async () => (await once(answers, "answer"))[0]);
    const files = {
      ...shopFiles(),
      "contracts/ship.yaml": { tool_name: "ship", input_schema: {}, upstream: service.url },
    };
    const own = await serve({ files, env: { NODE_OPTIONS: "--max-old-space-size=64" } });
    const body = { text: "x".repeat(3 * MIB) };
    const [hanging, other] = [await own.open({ rules: [{ fault: "hang" }] }), await own.open()];
    const statusOf = async ({ id }) => (await own.control(`/api/traces/${id}/status`)).json();
    void hanging.call("renew", body, { patienceMs: 60_000 });
    await expect.poll(() => statusOf(hanging), { timeout: 30_000 }).toMatchObject({ calls: 1 });
    expect((await other.call("renew", body)).status).toBe(200);

    const shipping = own.call("shipping", "ship", body, { patienceMs: 60_000 });
    await until(() => service.requests.length === 1);
    expect((await other.call("renew", body, { patienceMs: 5000 })).silent).toBe(true);
    await expect.poll(() => statusOf(other), { timeout: 30_000 }).toMatchObject({ calls: 1, unrecorded_refusals: 1 });
    answers.emit("answer", "shipped");
    expect((await shipping).status).toBe(200);
  });
});

describe.concurrent("a check that would take years", () => {
  const words = { type: "string", pattern: "^(\\w+\\s?)+$" };
  const twice = { type: "string", pattern: "^(\\w+\\s?)+\\1?$" };
  const trap = `${"a".repeat(60)}!`;

  it("is refused and recorded, and the trace goes on", async () => {
    const responses = [{ effects: [{ insert: "notes", value: "${input.text}" }], output: "${state.notes}" }];
    const contract = { tool_name: "note", input_schema: { properties: { text: twice } }, responses };
    const own = await serve({ files: { "contracts/note.yaml": contract } });
    await own.call("t", "note", { text: "one" });
    const { status, headers, text } = await own.call("t", "note", { text: trap });
    expect([status, headers["x-toolquake-error"]]).toEqual([500, "check_too_slow"]);
    expect(text).toContain("the input_schema of note is over the limit of steps");
    expect((await own.call("t", "note", { text: "two" })).json()).toEqual(["one", "two"]);
    expect((await own.trace("t")).calls.map((call) => call.sandbox_error)).toEqual([
      undefined,
      "check_too_slow",
      undefined,
    ]);
    expect((await own.control("/api/traces/t/status")).json().unrecorded_refusals).toBe(0);
    expect((await asProcess(["replay", "t"], { cwd: own.cwd })).code).toBe(0);
  });

  it("does not fill a small heap with the large calls that wait behind it", async () => {
    const files = { "contracts/note.yaml": { tool_name: "note", input_schema: { properties: { text: twice } } } };
    const own = await serve({ files, env: { NODE_OPTIONS: "--max-old-space-size=64" } });
    const body = Buffer.from(JSON.stringify({ text: trap.padStart(MIB, "a") }));
    const replies = await Promise.all(
      Array.from({ length: 70 }, () => own.call("t", "note", body, { patienceMs: 60_000 })),
    );
    const refusals = new Set(replies.map(({ headers }) => headers["x-toolquake-error"]));
    // On a very busy machine the last may wait too long.
    refusals.delete("too_many_large_calls");
    expect([...refusals]).toEqual(["check_too_slow"]);
  });

  it("is refused and recorded where a real service has answered", async () => {
    const { url } = await box.open({
      contracts: [{ tool_name: "say", input_schema: {}, responses: [{ output: trap }] }],
    });
    const contract = { tool_name: "say", input_schema: {}, output_schema: twice, upstream: `${url}/tools/say` };
    const own = await serve({ files: { "contracts/say.yaml": contract } });
    expect((await own.call("t", "say")).headers["x-toolquake-error"]).toBe("check_too_slow");
    expect((await own.trace("t")).calls).toMatchObject([{ seq: 1, sandbox_error: "check_too_slow" }]);
    expect((await asProcess(["replay", "t"], { cwd: own.cwd })).code).toBe(0);
  });

  it("makes an attempt an error of ours, which can be graded again", async () => {
    const scenario = (pattern) => ({
      test_id: "slow",
      user_input: "Hi",
      evaluation_rules: [{ functional_correctness: `output matches ${pattern}` }],
    });
    const cwd = folder({ "slow.yaml": scenario(words.pattern), "quick.yaml": scenario("^a+!$") });
    const run = (await asProcess(["run", "slow.yaml", "--agent-cmd", `echo '${trap}'`, "--json"], { cwd })).json();
    expect(run.attempts).toMatchObject([{ status: "EVAL_ERROR", reason: expect.stringContaining("limit of 3 s") }]);
    expect((await asProcess(["grade", run.run_id, "--scenarios", "quick.yaml"], { cwd })).code).toBe(0);
  });
});
