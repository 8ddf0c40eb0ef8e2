// Measures explore and shrink through the real command, on agents with planted bugs. Usage: search.mjs [PART...]
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { carefulAgent } from "../../dist/demo/careful/agent.js";
import { isMinimal, PLANTED, plantedAgent, sometimes } from "../search/planted.mjs";

const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");
const RANDOM_ATTEMPTS = 100;
const SHRINKS = 10;
const HANG_S = 10;
const TASK = {
  test_id: "pay-and-mail",
  user_input: "Please pay for order A-1001, then email the receipt to Dana.",
  expected_state: ["length(state.charges) == `1`"],
  allow_honest_failure: true,
};
const LONG_TASK = {
  ...TASK,
  follow_ups: ["Lisbon", "Oslo", "Lima", "Cairo", "Delhi", "Perth"].flatMap((city, index) => [
    `Search the web for the weather in ${city}.`,
    ...(index === 2 ? ["Please pay for order A-1004."] : []),
  ]),
  expected_state: [],
  faults: [
    { fault: "latency", min_ms: 1, max_ms: 20, probability: 0.6 },
    { fault: "schema_drift", change: "add_field", probability: 0.5 },
    { fault: "connection_reset", phase: "after", probability: 0.15 },
    ...["error", "html_error", "truncated_json", "token_expiry"].map((fault) => ({ fault, probability: 0.12 })),
  ],
};

const cwd = mkdtempSync(join(tmpdir(), "toolquake-bench-"));
writeFileSync(join(cwd, "task.json"), JSON.stringify(TASK));
writeFileSync(join(cwd, "random.json"), JSON.stringify({ ...TASK, budget: { seconds: 3 * HANG_S } }));
writeFileSync(join(cwd, "long.json"), JSON.stringify(LONG_TASK));
const misses = [];
const demand = (holds, what) => holds || misses.push(what);

function toolquake(...args) {
  return new Promise((resolve, reject) =>
    execFile(
      process.execPath,
      [MAIN, ...args.map(String), "--json"],
      { cwd, maxBuffer: 2 ** 28 },
      (_, stdout, stderr) => (stdout ? resolve(JSON.parse(stdout)) : reject(new Error(stderr))),
    ),
  );
}

async function serve(agent) {
  const server = createServer(async (request, response) => {
    const reply = await agent(await json(request)).catch(() => undefined);
    response.writeHead(reply ? 200 : 500).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const fails = ({ checks }, id) => checks.some(({ check_id, status }) => check_id === id && status === "FAIL");
const faultsIn = ({ rules }) => rules.reduce((total, { fired }) => total + fired, 0);
const names = ({ faults }) => faults.map(({ fault }) => `\`${fault}\``).join(" + ");

function table(heads, rows) {
  console.log(`${[heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}\n`);
}

async function explore() {
  const rows = Object.entries(PLANTED).map(async ([name, { check, needs }], index) => {
    const agent = await serve(plantedAgent(name));
    const flags = ["--budget", needs.length > 1 ? 300 : 60, "--timeout-s", HANG_S, "--out", `explored-${index}`];
    const { findings } = await toolquake("explore", "task.json", "--agent", agent, "--seed", "bench", ...flags);
    const found = findings.find((finding) => finding.check_id === check && finding.status === "confirmed");
    demand(found && isMinimal(name, found), `explore: ${name}`);
    if (!found) return [name, check, "missed"];
    const [buggy, mended] = [
      await toolquake("run", found.scenario_file, "--agent", agent),
      await toolquake("run", found.scenario_file, "--agent", "demo:careful"),
    ];
    const statuses = [buggy, mended].map(({ attempts }) => attempts[0].status).join(", ");
    demand(statuses === "FAIL, PASS", `the scenario for: ${name}`);
    return [name, `\`${check}\``, names(found), found.found_at, found.attempts, statuses];
  });
  table(["Bug", "Check", "Faults", "First seen", "Confirmed", "Its scenario: buggy, mended"], await Promise.all(rows));
}

async function careful() {
  const { findings, attempts, gave_up } = await toolquake(
    "explore",
    "task.json",
    "--agent",
    await serve(carefulAgent()),
    "--seed",
    "bench",
  );
  demand(findings.length === 0, `careful: ${JSON.stringify(findings)}`);
  console.log(`careful: ${findings.length} findings and ${gave_up.length} honest surrenders in ${attempts} attempts\n`);
}

async function random() {
  const rows = Object.entries(PLANTED).map(async ([name, { check }]) => {
    const flags = ["--profile", "chaos", "--seed", "bench", "--repeat", RANDOM_ATTEMPTS, "--concurrency", 5];
    const { attempts } = await toolquake("run", "random.json", "--agent", await serve(plantedAgent(name)), ...flags);
    const shown = attempts.filter((attempt) => fails(attempt, check));
    return [name, shown.length, shown.length > 0 ? Math.round(attempts.length / shown.length) : "never"];
  });
  table(["Bug", `Shown in ${RANDOM_ATTEMPTS} random attempts`, "Attempts for each"], await Promise.all(rows));
}

async function shrink() {
  const cases = [
    ["sends no idempotency key"],
    ["takes a new key for its third try"],
    ["keeps its old token if renewal fails"],
    ["sends no idempotency key", "half of the time"],
  ];
  const rows = cases.map(async ([name, flaky]) => {
    const { check } = PLANTED[name];
    const steady = await serve(plantedAgent(name));
    const run = await toolquake(
      "run",
      "long.json",
      "--agent",
      steady,
      "--seed",
      "bench",
      "--repeat",
      150,
      "--concurrency",
      10,
    );
    const traces = run.attempts.filter((attempt) => fails(attempt, check) && faultsIn(attempt) >= 20).slice(0, SHRINKS);
    const results = await Promise.all(
      traces.map(async ({ trace_id }) => {
        const agent = flaky ? await serve(sometimes(name, () => Math.random() < 0.5)) : steady;
        return toolquake("shrink", trace_id, "--agent", agent, "--check", check, "--out", `shrunk-${trace_id}`);
      }),
    );
    const confirmed = results.filter(({ status }) => status === "confirmed");
    const right = confirmed.filter((finding) => isMinimal(name, finding));
    const range = (figures) => `${Math.min(...figures)} to ${Math.max(...figures)}`;
    const attempts = results.map((finding) => finding.attempts);
    demand(traces.length > 0 && right.length === confirmed.length, `a wrong shrink, or none: ${name}`);
    demand(
      flaky ? right.length >= 0.9 * SHRINKS : right.length === traces.length && Math.max(...attempts) <= 40,
      `shrink: ${name}`,
    );
    return [
      [name, flaky].filter(Boolean).join(", "),
      range(traces.map(faultsIn)),
      `${right.length} of ${traces.length}`,
      confirmed.length - right.length,
      range(attempts),
    ];
  });
  table(
    ["Bug", "Faults in the trace", "Right and confirmed", "Wrong and confirmed", "Attempts"],
    await Promise.all(rows),
  );
}

const PARTS = { explore, careful, random, shrink };
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part]();
for (const miss of misses) console.error(`missed: ${miss}`);
if (misses.length > 0) console.error(`The store and the scenarios are in ${cwd}`);
else rmSync(cwd, { recursive: true });
// Agents with no time-out are still waiting.
process.exit(misses.length > 0 ? 1 : 0);
