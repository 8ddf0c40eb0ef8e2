// What does a handler's call cost on 5 MB of state? It is timed by the client, over a socket, and includes the commit.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startSandbox } from "../../dist/index.js";

const TARGETS_MS = { mjs: 5, py: 50 };
const [ORDERS, CALLS] = [10_000, 300];
const CODE = {
  mjs: `export function ship({ id }, { state }) { return Object.assign(state.orders[id], { status: "shipped" }); }`,
  py: `def ship(input, call):\n    order = call.state["orders"][input["id"]]\n    order["status"] = "shipped"\n    return order\n`,
};

const itemOf = (n) => ({
  name: `Item number ${n}`,
  cents: n,
  options: { colour: "blue", size: "medium", material: "cotton" },
});
const orderOf = (n) => ({
  status: "open",
  address: { street: `${n} High Street`, city: "Leeds" },
  items: [n, n + 1, n + 2, n + 3].map(itemOf),
});
const orders = Array.from({ length: ORDERS }, (_, n) => orderOf(n));
const SHAPES = {
  mapping: {
    state: JSON.stringify({ orders: Object.fromEntries(orders.map((order, n) => [`W${n}`, order])) }),
    idOf: (n) => `W${n}`,
  },
  list: { state: JSON.stringify({ orders }), idOf: (n) => n },
};
console.log(`${(SHAPES.list.state.length / 1e6).toFixed(1)} MB of state, in ${ORDERS} orders. Each call changes one.`);

/** Ten traces take turns. */
async function timesMs(extension, { state, idOf }) {
  const folder = mkdtempSync(join(tmpdir(), "toolquake-bench-"));
  writeFileSync(join(folder, "state.json"), state);
  writeFileSync(join(folder, `shop.${extension}`), CODE[extension]);
  writeFileSync(join(folder, "ship.yaml"), `{tool_name: ship, input_schema: {}, handler: "./shop.${extension}#ship"}`);
  const sandbox = await startSandbox({ contracts: folder, db: join(folder, "store.db") });
  const traces = await Promise.all(Array.from({ length: 10 }, () => sandbox.openTrace()));
  const times = [];
  for (let n = 0; n < CALLS; n++) {
    const startedMs = performance.now();
    const reply = await fetch(`${traces[n % traces.length].url}/tools/ship`, {
      method: "POST",
      body: JSON.stringify({ id: idOf(n) }),
    });
    if ((await reply.json()).status !== "shipped") throw new Error("The handler did not answer.");
    times.push(performance.now() - startedMs);
  }
  await sandbox.stop();
  rmSync(folder, { recursive: true });
  return times;
}

for (const [extension, targetMs] of Object.entries(TARGETS_MS)) {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [first, ...rest] = await timesMs(extension, shape);
    const [median, p95] = [0.5, 0.95].map((share) => rest.sort((a, b) => a - b)[Math.floor(rest.length * share)]);
    const figures = `median ${median.toFixed(1)} ms, p95 ${p95.toFixed(1)} ms, first call ${first.toFixed(0)} ms`;
    console.log(
      `.${extension}, in a ${name}: ${figures} (target ${targetMs} ms${median < targetMs ? "" : ": MISSED"})`,
    );
    if (median >= targetMs) process.exitCode = 1;
  }
}
