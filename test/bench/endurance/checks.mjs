// Whether a slow check delays other traces, and whether a large state is stored once and is as cheap to write as a small one.
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, launch, MAIN, median, report, scratch } from "../harness.mjs";
import { load } from "../load.mjs";
import { contractsOf, LARGE, orders, SLOW, SLOW_AND_LARGE } from "./slow-checks.mjs";

const MAX_DELAY_MS = 100;
const SEARCH = { tool_name: "search", input_schema: {} };

/** Gives the function that starts a sandbox on these files, each time on the same store. */
function sandboxOf(name, contracts, state) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (const contract of [SEARCH, ...contracts])
    writeFileSync(join(folder, `${contract.tool_name}.json`), JSON.stringify(contract));
  writeFileSync(join(folder, "state.json"), JSON.stringify(state));
  return async () => {
    const control = await freePort();
    const flags = ["--contracts", folder, "--db", `${name}.db`, "--control-port", String(control)];
    const server = await launch((port) => [
      process.execPath,
      "--max-old-space-size=256",
      MAIN,
      "serve",
      ...flags,
      "--port",
      port,
    ]);
    return { ...server, controlUrl: `http://127.0.0.1:${control}` };
  };
}

async function call({ url }, traceId, tool, body = "{}") {
  const reply = await fetch(`${url}/tools/${tool}`, { method: "POST", headers: { "x-trace-id": traceId }, body });
  await reply.arrayBuffer();
  return { status: reply.status, refusal: reply.headers.get("x-toolquake-error") };
}

/** The longest that another trace waits for an answer while this work goes on. */
async function delayMsBeside(server, work) {
  let [isOver, longestMs] = [false, 0];
  const working = work().finally(() => {
    isOver = true;
  });
  while (!isOver) {
    const startedMs = performance.now();
    await call(server, `bystander-${server.pid}`, "search");
    longestMs = Math.max(longestMs, performance.now() - startedMs);
  }
  await working;
  return longestMs;
}

/** By tool, the delays of three calls, which make one trace. */
async function delaysOf(server, cases, usualStatus) {
  const delays = [];
  for (const [tool, { input, status = usualStatus }] of Object.entries(cases)) {
    const body = Buffer.from(JSON.stringify(input));
    const send = async () => {
      const reply = await call(server, tool, tool, body);
      if (reply.status !== status || reply.refusal !== (status === 500 ? "check_too_slow" : null))
        throw new Error(`${tool} was answered with ${JSON.stringify(reply)}`);
    };
    for (let round = 0; round < 3; round++) delays.push([tool, await delayMsBeside(server, send)]);
  }
  return delays;
}

function reportLongest(what, delays) {
  const [tool, delayMs] = delays.reduce((one, other) => (other[1] > one[1] ? other : one));
  const figure = `${delayMs.toFixed(0)} ms (${tool})`;
  report(`longest delay of another trace ${what}`, figure, `${MAX_DELAY_MS} ms`, delayMs <= MAX_DELAY_MS);
}

async function slowChecks() {
  const start = sandboxOf("slow", contractsOf(SLOW), {});
  const server = await start();
  reportLongest(`by ${Object.keys(SLOW).length} slow checks`, await delaysOf(server, SLOW, 500));
  await server.stop();

  const restarted = await start();
  const resumed = [];
  for (const tool of Object.keys(SLOW))
    resumed.push([tool, await delayMsBeside(restarted, () => call(restarted, tool, "search"))]);
  reportLongest("while their traces resume", resumed);
  await restarted.stop();
}

/** To read and record a body takes time even with no check, so each is also sent to a tool that has none. */
async function largeChecks() {
  const cases = { ...SLOW_AND_LARGE, ...LARGE };
  const server = await sandboxOf("large", contractsOf(cases), { orders: orders(50_000) })();
  for (const [tool, one] of Object.entries(cases)) {
    const middleOf = async (...given) => median((await delaysOf(server, ...given)).map(([, delayMs]) => delayMs));
    const checked = await middleOf({ [tool]: one }, tool in LARGE ? 200 : 500);
    const unchecked = await middleOf({ search: { input: one.input } }, 200);
    const figure = `${checked.toFixed(0)} ms, and ${unchecked.toFixed(0)} ms by its request with no check`;
    report(`delay of another trace by ${tool}`, figure, `${MAX_DELAY_MS} ms`, checked <= MAX_DELAY_MS);
  }
  await server.stop();
}

async function sharedState() {
  const contract = { tool_name: "pay", input_schema: {}, responses: [{ effects: [PAY], output: "paid" }] };
  const server = await sandboxOf("rules", [contract], { orders: orders(20_000) })();
  for (let nth = 1; nth <= 500; nth++) {
    const opening = { profile: { rules: [{ fault: "latency", tool: "search", ms: nth }] } };
    const headers = { "content-type": "application/json" };
    const reply = await fetch(`${server.controlUrl}/api/traces`, {
      method: "POST",
      headers,
      body: JSON.stringify(opening),
    });
    if (!reply.ok) throw new Error(await reply.text());
    const { status } = await call(server, (await reply.json()).trace_id, "pay", `{"id":"ord-${nth}"}`);
    if (status !== 200) throw new Error(`pay was answered with ${status}`);
  }
  await server.stop("SIGTERM");
  const megabytes = statSync(join(scratch, "rules.db")).size / 1e6;
  report(
    "store of 500 traces with 2 MB of state and a rule each",
    `${megabytes.toFixed(1)} MB`,
    "under 10 MB",
    megabytes < 10,
  );
}

const PAY = { update: "orders", where: { status: "open", id: "${input.id}" }, set: { paid_at: "${now}" } };
const ORDER = "state.orders[?id == $.input.id]";
const writing = (...effects) => ({ responses: [{ effects, output: "done" }] });
const WRITES = {
  insert: writing({ insert: "orders", value: "${input}" }),
  update: writing(PAY),
  find_and_update: {
    responses: [{ when: ORDER, effects: [PAY], output: `\${${ORDER} | [0]}` }, { error: { status: 404 } }],
  },
  delete_and_insert: writing(
    { delete: "orders", where: { id: "${input.id}" } },
    { insert: "orders", value: "${input}" },
  ),
  collection: { http: { method: "PUT", path: "/orders" }, collection: { name: "orders", action: "upsert" } },
  mapping: writing({ ...PAY, update: "by_id" }),
};

/** In the server's processor time, which a busy machine changes least. */
async function writeCost() {
  const contracts = Object.entries(WRITES).map(([tool_name, rest]) => ({ tool_name, input_schema: {}, ...rest }));
  const servers = [];
  for (const rows of [orders(2000), orders(20_000)]) {
    const state = { orders: rows, by_id: Object.fromEntries(rows.map((row) => [row.id, row])) };
    servers.push(await sandboxOf(`writes-${rows.length}`, contracts, state)());
  }
  for (const [callsInTrace, which] of [
    [1000, "a thousand"],
    [10, "ten"],
  ]) {
    for (const tool of Object.keys(WRITES)) {
      const costOn = async (server) => {
        const beforeMs = server.cpuMs();
        const options = { seconds: 0.5, connections: 4, callsInTrace, body: '{"id":"ord-1998"}' };
        const { calls, succeeded } = await load({ ...server, path: `/tools/${tool}` }, options);
        if (calls === 0 || succeeded < calls) throw new Error(`${tool} failed`);
        return (server.cpuMs() - beforeMs) / calls;
      };
      const ratios = [];
      for (let round = 0; round < 5; round++) ratios.push((await costOn(servers[1])) / (await costOn(servers[0])));
      const ratio = median(ratios);
      report(
        `cost of ${tool} on ten times the state, ${which} calls a trace`,
        `${ratio.toFixed(1)} times`,
        "1.5 times",
        ratio <= 1.5,
      );
    }
  }
  await Promise.all(servers.map((server) => server.stop()));
}

export const PARTS = {
  "slow-checks": slowChecks,
  "large-checks": largeChecks,
  "shared-state": sharedState,
  "write-cost": writeCost,
};
