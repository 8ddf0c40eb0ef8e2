import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, it, vi } from "vitest";
import { connect, SDKS } from "../mcp/support.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

let [asked, answering] = [0, Promise.resolve()];
const service = createServer(async (_, response) => {
  const nth = ++asked;
  await answering;
  response.end(JSON.stringify({ nth }));
});
await once(service.listen(0, "127.0.0.1"), "listening");
afterAll(() => service.close().closeAllConnections());

const rules = [
  { tool: "charge", fault: "error", phase: "after", probability: 0.3 },
  { tool: "search", fault: "truncated_json", calls: [2, 3] },
  { tool: "weather", fault: "html_error", times: 2 },
];
const cwd = folder({
  ...shopFiles(rules),
  "contracts/real.yaml": {
    tool_name: "ship",
    input_schema: {},
    upstream: `http://127.0.0.1:${service.address().port}`,
  },
});
const replicas = await Promise.all([0, 1].map(() => serve({ cwd, args: ["--profile", "mine"] })));
const [one, other] = replicas;

const CHARGE = { order_id: "A", cents: 1 };
const CALLS = [
  ["charge", CHARGE],
  ["charge", { ...CHARGE, order_id: "B", request_id: "k" }],
  ["charge", { cents: "many" }],
  ["search", { query: "a\0\ud800\uffff0" }],
  ["list_orders", {}],
  ["weather", { city: "Leeds" }],
  ["no_such\0tool", {}],
];
const replayed = async (id) => (await toolquake(["replay", id], { cwd })).stdout;

it("whichever replicas take a trace's calls, the replies are those of one sandbox", async () => {
  let traces = 0;
  const steps = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...CALLS)), { minLength: 6 });
  const alike = fc.asyncProperty(steps, async (steps) => {
    const id = `spread-${++traces}`;
    for (const [replica, [tool, body]] of steps) {
      const spread = await replicas[replica].call(id, encodeURIComponent(tool), body);
      const alone = await one.call(`${id}~alone`, encodeURIComponent(tool), body);
      expect([spread.status, spread.text]).toEqual([alone.status, alone.text]);
    }
    const [spread, alone] = [await other.trace(id), await other.trace(`${id}~alone`)];
    expect(spread.calls.map((call) => [call.tool, call.arguments])).toEqual(steps.map(([, call]) => call));
    expect(spread.state).toEqual(alone.state);
  });
  await fc.assert(alike, { seed: 1, numRuns: 15 });
});

it("calls that race for one trace are each answered and recorded once", async () => {
  const replies = await Promise.all(
    Array.from({ length: 60 }, (_, nth) => replicas[nth % 2].call("race", "charge", CHARGE)),
  );
  expect(replies.filter(({ headers }) => headers["x-toolquake-error"])).toEqual([]);
  const { calls, state } = await one.trace("race");
  expect(calls.map(({ delivery }) => delivery.body).sort()).toEqual(replies.map(({ text }) => text).sort());
  expect(state.charges).toHaveLength(60);
  expect(await replayed("race")).toContain("IDENTICAL");
});

it.each(Object.keys(SDKS))("%s keeps its session while its requests go to each replica in turn", async (sdk) => {
  let sent = 0;
  const inTurn = (url, init) => fetch(String(url).replace(one.url, replicas[sent++ % 2].url), init);
  const trace = await one.open({ default_rules: false });
  const client = await connect(sdk, trace.url, cwd, { fetch: inTurn });
  for (const _ of replicas) await client.callTool({ name: "charge", arguments: CHARGE });
  expect((await trace.read()).state.charges).toHaveLength(2);
});

it("a handler sees what another replica's handler has changed", async () => {
  const [cwd, args] = [folder(), ["--contracts", join(ROOT, "docs/bike-hire/contracts")]];
  const [first, second] = await Promise.all([serve({ cwd, args }), serve({ cwd, args })]);
  const free = async () => Object.keys((await first.call("hire", "list_bikes")).json());
  const before = await free();
  const { bike_id } = (await second.call("hire", "cancel_rental", { rental_id: "R1" })).json();
  expect(await free()).toEqual([bike_id, ...before]);
});

it("a real service is asked once for each call, however they race", async () => {
  const before = asked;
  const replies = await Promise.all(Array.from({ length: 30 }, (_, nth) => replicas[nth % 2].call("real", "ship")));
  expect(asked - before).toBe(30);
  const { calls } = await other.trace("real");
  expect(calls.map(({ delivery }) => delivery.body).sort()).toEqual(replies.map(({ text }) => text).sort());
  expect(await replayed("real")).toContain("IDENTICAL");
});

it("a replica that dies while a real service works leaves that call marked, and the trace goes on", async () => {
  const doomed = await serve({ cwd, args: ["--profile", "mine"] });
  const before = asked;
  answering = doomed.done;
  const lost = doomed.call("orphan", "ship");
  await vi.waitUntil(() => asked > before, 20_000);
  await doomed.stop("SIGKILL");
  expect((await lost).status).toBeUndefined();
  expect((await one.call("orphan", "ship")).json()).toEqual({ nth: before + 2 });
  expect((await other.trace("orphan")).calls.map((call) => call.sandbox_error)).toEqual(["unanswered", undefined]);
  expect(await replayed("orphan")).toContain("IDENTICAL");
});

it("a binding and a token lead to their trace on every replica, until it is closed", async () => {
  const trace = await one.open({ bind: "key" });
  const traceOf = async (replica, headers) => (await replica.call("", "renew", {}, { headers })).headers["x-trace-id"];
  const grant = { body: { grant_type: "client_credentials" } };
  const bearer = { authorization: `Bearer ${(await http(`${trace.url}/oauth/token`, grant)).json().access_token}` };
  expect([await traceOf(other, { "x-api-key": "key" }), await traceOf(other, bearer)]).toEqual([trace.id, trace.id]);

  await other.control(`/api/traces/${trace.id}/close`, {});
  expect((await trace.call("renew")).headers["x-toolquake-error"]).toBe("trace_closed");
  expect(await traceOf(one, { "x-api-key": "key" })).not.toBe(trace.id);
});

it("one replica sees and releases a reply that another holds", async () => {
  const trace = await one.open({ hold_at_call: 2 });
  await trace.call("renew");
  const order = [];
  const second = other.call(trace.id, "list_orders").then(({ status }) => order.push(status));
  expect((await one.control(`/api/traces/${trace.id}/held`)).json()).toMatchObject({ held: true, seq: 2 });
  order.push("released");
  await one.control(`/api/traces/${trace.id}/release`, {});
  await second;
  expect(order).toEqual(["released", 200]);
});

it("one replica takes the result of a wrapped function that another admitted", async () => {
  const { run } = (await http(`${one.url}/t/wrapped/wrapped/look_up`, { body: { id: 1 } })).json();
  const end = (replica) => http(`${replica.url}/t/wrapped/wrapped/look_up/${run}`, { body: { found: true } });
  expect([(await end(other)).json(), (await end(one)).status]).toEqual([{ own: true }, 409]);
  expect((await one.trace("wrapped")).calls).toMatchObject([{ result: { output: { found: true } } }]);
});
