// Many attempts of a quick agent: is memory flat, and are the verdicts the same at any concurrency?
// Usage: node test/bench/attempts.mjs [ATTEMPTS]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { hostSandbox } from "../../dist/app/host.js";
import { bundled } from "../../dist/config/files.js";
import { loadScenarios } from "../../dist/config/scenarios.js";
import { functionAgent } from "../../dist/runner/agents/function.js";
import { ControlClient } from "../../dist/runner/control.js";
import { setupFor } from "../../dist/runner/opening.js";
import { planRun } from "../../dist/runner/plan.js";
import { runPlan } from "../../dist/runner/run.js";
import { Store } from "../../dist/store/store.js";

const attempts = Number(process.argv[2] ?? 1000);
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
  const store = new Store(join(folder, `${concurrency}.db`), { create: true });
  const hosted = await hostSandbox({ store, setup: setupFor(scenarios), local: true }, {});
  const heapMiB = [];
  let done = 0;
  const ended = () => {
    if (++done % Math.ceil(attempts / SAMPLES) !== 0) return;
    collect();
    heapMiB.push((process.memoryUsage().heapUsed / 2 ** 20).toFixed(1));
  };
  const plan = {
    tasks: planRun(scenarios, "bench", attempts),
    seed: "bench",
    agent: "quick",
    replay_flags: null,
    concurrency,
  };
  const startedMs = performance.now();
  const control = new ControlClient(hosted.controlUrl, process.env.TOOLQUAKE_TOKEN);
  const run = await runPlan(plan, { agent, control }, store, { ended });
  const seconds = ((performance.now() - startedMs) / 1000).toFixed(1);
  await hosted.stop();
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
