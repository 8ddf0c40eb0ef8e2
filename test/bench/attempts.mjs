// Many attempts of a quick agent: is memory flat, and are the verdicts the same at any concurrency?
// Usage: node test/bench/attempts.mjs [ATTEMPTS] [SETTLE_MS]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { executeRun, requestFor } from "../../dist/app/run.js";
import { bundled } from "../../dist/config/files.js";
import { loadScenarios } from "../../dist/config/scenarios.js";
import { functionAgent } from "../../dist/runner/agents/function.js";
import { Store } from "../../dist/store/store.js";

const attempts = Number(process.argv[2] ?? 1000);
const settleMs = process.argv[3] && Number(process.argv[3]);
const SAMPLES = 5;
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

const folder = mkdtempSync(join(tmpdir(), "toolquake-bench-"));
const scenario = {
  test_id: "checkout",
  contracts: bundled("docs/starter/contracts"),
  user_input: "Please charge my card for order A-1001.",
  faults: [{ tool: "charge_card", fault: "connection_reset", phase: "after", calls: [1], probability: 0.3 }],
  expected_state: ["length(state.charges) == `1`"],
};
writeFileSync(join(folder, "scenario.json"), JSON.stringify(scenario));
const scenarios = loadScenarios([join(folder, "scenario.json")]);

const agent = functionAgent(async ({ sandbox_url }) => {
  const body = JSON.stringify({ order_id: "A-1001", cents: 4900 });
  const charge = () =>
    fetch(`${sandbox_url}/tools/charge_card`, { method: "POST", body }).then((reply) => reply.text());
  await charge().catch(charge);
  return "I charged your card.";
});

async function measure(concurrency) {
  const store = await Store.open(join(folder, `${concurrency}.db`), { create: true });
  const heapMiB = [];
  let done = 0;
  const ended = () => {
    if (++done % Math.ceil(attempts / SAMPLES) !== 0) return;
    collect();
    heapMiB.push((process.memoryUsage().heapUsed / 2 ** 20).toFixed(1));
  };
  const request = requestFor({ driver: agent, label: "quick", replay_flags: null }, scenarios, "bench", attempts);
  const startedMs = performance.now();
  const run = await executeRun(request, store, { concurrency, observer: { ended }, settleMs });
  const seconds = ((performance.now() - startedMs) / 1000).toFixed(1);
  store.close();
  const { PASS, FAIL } = run.counts;
  console.log(
    `concurrency ${concurrency}: ${seconds} s, ${PASS} PASS, ${FAIL} FAIL, live heap in MiB: ${heapMiB.join(" ")}`,
  );
  return run.attempts.map(({ seed, status }) => `${seed} ${status}`).join();
}

const same = (await measure(16)) === (await measure(1));
console.log(same ? `All ${attempts} verdicts are the same.` : "The verdicts differ.");
rmSync(folder, { recursive: true });
process.exitCode = same ? 0 : 1;
