// A trace whose checks run long moves to another thread. A store in memory has none, and so shows what must not change.
import { once } from "node:events";
import { createServer } from "node:http";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { providerAt } from "../support/provider.js";
import { http, serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

/** Sound, and more steps than brief work gets. */
const LONG = { words: "some words ".repeat(110_000) };
const TRAP = { words: `${"a".repeat(60)}!` };
const words = (pattern) => ({ type: "object", properties: { words: { type: "string", pattern } } });
const [SOUND, SLOW] = [words("^[a-z ]+$"), words("^(a+)+\\1$")];

let asked = 0;
const service = createServer(({ url }, response) => {
  asked++;
  response.end(JSON.stringify(url === "/long" ? LONG : { words: "few" }));
});
await once(service.listen(0, "127.0.0.1"), "listening");
const provider = await providerAt(() => ({ text: "Hello." }));
afterAll(() => Promise.all([service.close().closeAllConnections(), provider.stop()]));

const real = (tool_name, path) => ({
  tool_name,
  input_schema: {},
  output_schema: SOUND,
  upstream: `http://127.0.0.1:${service.address().port}${path}`,
});
const handled = (name) => ({ tool_name: name, input_schema: {}, output_schema: SOUND, handler: `code.mjs#${name}` });
const FILES = {
  ...shopFiles([
    { tool: "charge", fault: "error", phase: "after", probability: 0.3 },
    { tool: "search", fault: "truncated_json", calls: [2] },
    { tool: "*", fault: "stale_read", probability: 0.5 },
  ]),
  "contracts/checked.yaml": [
    {
      tool_name: "note",
      input_schema: SOUND,
      responses: [{ effects: [{ insert: "notes", value: 1 }], output: "${state.notes}" }],
    },
    { tool_name: "trap", input_schema: SLOW },
    {
      tool_name: "keep",
      input_schema: {},
      secret: ["password"],
      responses: [{ effects: [{ insert: "logins", value: "${input}" }], output: "${state.logins}" }],
    },
    real("ship", "/"),
    real("ship_long", "/long"),
  ],
};
const HANDLERS = {
  "contracts/handled.yaml": ["count", "count_long", "broken"].map(handled),
  "contracts/code.mjs": `
    export const count = (_, { state, id }) => ({ id, count: state.notes.push(2), paid: state.orders[0].paid });
    export const count_long = (_, { state }) => ({ count: state.notes.push(3), words: "some words ".repeat(110_000) });
    export const broken = (_, { state }) => ({ count: state.notes.push(4), words: "!" });`,
};

const CHARGE = { order_id: "A", cents: 1 };
const CALLS = [
  ["tools/charge", CHARGE],
  ["tools/charge", { ...CHARGE, order_id: "B", request_id: "k" }],
  ["tools/charge", { cents: "many" }],
  ["tools/search", { query: "tea" }],
  ["tools/list_orders", {}],
  ["tools/ship", {}],
  ["model/v1/chat/completions", { model: "m", messages: [{ role: "user", content: "Hi" }] }],
];
const LONG_CALLS = [
  ["tools/note", LONG],
  ["tools/trap", TRAP],
  ["tools/ship_long", {}],
];

const FLAGS = ["--profile", "mine", "--model-upstream", provider.url];
const sandbox = await serve({ files: FILES, args: FLAGS });
const replayed = async ({ cwd }, id) => (await toolquake(["replay", id], { cwd })).stdout;

it.each([
  ["mocks, real services and the model", FILES, [], []],
  ["handlers", { ...FILES, ...HANDLERS }, ["count", "count", "broken"], ["count_long"]],
])("with %s, replies and records are the same wherever the first long check comes", async (_, files, short, long) => {
  const cwd = folder(files);
  const [moving, staying] = await Promise.all(
    [[], ["--db", ":memory:"]].map((db) => serve({ cwd, args: [...FLAGS, ...db] })),
  );
  const named = (tools) => tools.map((tool) => [`tools/${tool}`, {}]);
  const some = fc.array(fc.constantFrom(...CALLS, ...named(short)), { minLength: 4, maxLength: 9, size: "max" });
  const scripts = [...LONG_CALLS, ...named(long)].flatMap((call, seed) =>
    fc
      .sample(fc.tuple(some, some), { seed, numRuns: 2 })
      .map(([before, after], nth) => [...(nth ? before : []), call, ...after]),
  );
  const outcomeOn = async (server, id, script) => {
    const replies = [];
    const askedBefore = asked;
    for (const [path, body] of script) {
      const { status, text } = await http(`${server.url}/t/${id}/${path}`, { body });
      replies.push([status, text.replace(/chatcmpl-\w+/, "").slice(0, 500)]);
    }
    const { state, calls } = await server.trace(id);
    const records = calls.map(({ faults, changes, warnings, took_effect }) => ({
      faults,
      changes,
      warnings,
      took_effect,
    }));
    return { replies, state, records, asked: asked - askedBefore };
  };
  for (const [nth, script] of scripts.entries()) {
    expect(await outcomeOn(moving, `t${nth}`, script)).toEqual(await outcomeOn(staying, `t${nth}`, script));
    expect(await replayed(moving, `t${nth}`)).toContain("IDENTICAL");
  }
});

it("another trace is answered while one's long checks still wait in line, and those are recorded in order", async () => {
  await sandbox.call("bystander", "renew");
  const answered = [];
  const calls = Array.from({ length: 30 }, async () => {
    answered.push((await sandbox.call("slow", "trap", TRAP)).headers["x-toolquake-error"]);
  });
  await Promise.race(calls);
  answered.push((await sandbox.call("bystander", "renew")).status);
  await Promise.all(calls);
  expect(answered.filter((one) => one !== "check_too_slow")).toEqual([200]);
  expect(answered.at(-1)).toBe("check_too_slow");
  expect(await replayed(sandbox, "slow")).toContain("IDENTICAL");
});

it("two sandboxes take turns at such a trace, and one ends a wrapped function that the other began", async () => {
  const other = await serve({ cwd: sandbox.cwd, args: FLAGS });
  const notes = async (server, body) => (await server.call("shared", "note", body)).json().length;
  expect([await notes(sandbox, LONG), await notes(other, {}), await notes(sandbox, {})]).toEqual([1, 2, 3]);
  const { run } = (await http(`${sandbox.url}/t/shared/wrapped/look_up`, { body: { id: 1 } })).json();
  const end = (server) => http(`${server.url}/t/shared/wrapped/look_up/${run}`, { body: { found: true } });
  expect([(await end(other)).json(), (await end(sandbox)).status]).toEqual([{ own: true }, 409]);
  const racing = await Promise.all([sandbox, other, sandbox, other].map((server) => notes(server, {})));
  expect(racing.sort()).toEqual([4, 5, 6, 7]);
  expect(await replayed(sandbox, "shared")).toContain("IDENTICAL");
});

it("a form's long field leaves the choice of type for its short ones to the schema", async () => {
  const properties = {
    words: { anyOf: [SOUND.properties.words, { type: "array" }] },
    count: { anyOf: [{ type: "string", maxLength: 1 }, { type: "integer" }] },
  };
  const route = { method: "POST", path: "/forms" };
  const contract = {
    tool_name: "form",
    input_schema: { properties },
    http: route,
    responses: [{ output: "${[input.count]}" }],
  };
  const { url } = await sandbox.open({ contracts: [contract] });
  const reply = await fetch(`${url}/forms`, { method: "POST", body: new URLSearchParams({ count: "500", ...LONG }) });
  expect(await reply.json()).toEqual([500]);
});

it("the thread lets go of the setups that traces bring, under a heap of 64 MB", async () => {
  const own = await serve({ files: FILES, env: { NODE_OPTIONS: "--max-old-space-size=64" } });
  const rows = Array.from({ length: 20_000 }, (_, at) => ({ id: `order-number-${at}`, at }));
  for (let nth = 0; nth < 70; nth++) {
    const trace = await own.open({ initial_state: { nth, rows } });
    expect((await trace.call("trap", TRAP)).headers["x-toolquake-error"]).toBe("check_too_slow");
  }
});

it("a trace can be closed while its first call is still on its way into the record", async () => {
  const code = `export const slow = async () => {
    await fetch("${real("", "/").upstream}");
    return new Promise((done) => setTimeout(done, 500, {}));
  };`;
  const own = await serve({ files: { "contracts/slow.yaml": handled("slow"), "contracts/code.mjs": code } });
  const [begun, reply] = [once(service, "request"), own.call("new", "slow")];
  await begun;
  expect((await own.control("/api/traces/new/close", {})).json()).toMatchObject({ closed: true, calls: 1 });
  expect((await reply).status).toBe(200);
});

it("a secret in the state outlasts a long check, though the record has only its digest", async () => {
  const login = { password: "correct horse" };
  await sandbox.call("secret", "keep", login);
  expect((await sandbox.call("secret", "note", LONG)).status).toBe(200);
  expect((await sandbox.call("secret", "keep", {})).json()).toEqual([login, {}]);
  expect(JSON.stringify(await sandbox.trace("secret"))).not.toContain(login.password);
});

it("a replay with many pins gives the recorded faults and the recorded replies of real services", async () => {
  const script = [
    ["note", LONG],
    ["search", { query: "a" }],
    ["search", { query: "b" }],
    ["ship", {}],
  ];
  const textsIn = async (id) => {
    const texts = [];
    for (const [tool, body] of script) texts.push((await sandbox.call(id, tool, body)).text);
    return texts;
  };
  const [recorded, askedBefore] = [await textsIn("original"), asked];
  const { trace_id } = (await sandbox.control("/api/traces/original/replay", {})).json();
  expect([await textsIn(trace_id), asked]).toEqual([recorded, askedBefore]);
  expect((await sandbox.trace(trace_id)).divergence).toEqual({ reworded: [], new: [], missing: [], unfired: [] });
});
