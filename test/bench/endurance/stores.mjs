// Whether a store stays whole and a sandbox alive: replicas that are killed, kept results, pruning, and a merge that is killed.
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { asStreamed } from "../../../dist/core/replay/streamed.js";
import { firstDifference } from "../../../dist/core/replay/verify.js";
import { Store } from "../../../dist/store/store.js";
import { startPostgres } from "../../support/postgres.js";
import { here, launch, MAIN, report, scratch, toolquake } from "../harness.mjs";
import { CALL, load } from "../load.mjs";

const HEAP = "--max-old-space-size=256";
const written = (name, value) => writeFileSync(join(scratch, name), JSON.stringify(value)) ?? join(scratch, name);
const command = (...args) =>
  promisify(execFile)(process.execPath, [HEAP, MAIN, ...args], { cwd: scratch, maxBuffer: 2 ** 28 }).catch(
    (ended) => ended,
  );

/** Every trace's calls go to the two replicas by chance, three at a time. */
async function replicas() {
  const database = await startPostgres();
  process.on("exit", database.remove);
  const contracts = written("counting.json", {
    tool_name: "search",
    input_schema: {},
    responses: [{ effects: [{ insert: "searches", value: "${id}" }], output: "${[id, length(state.searches)]}" }],
  });
  const profile = written("losing.json", [{ fault: "error", phase: "after", probability: 0.1 }]);
  const start = () => toolquake({ db: database.url, contracts, profile, node: [HEAP] });
  const servers = await Promise.all([start(), start()]);

  const answered = new Map();
  let [running, refused] = [true, 0];
  const call = async (traceId) => {
    const { url } = servers[Math.round(Math.random())];
    const reply = await fetch(`${url}/t/${traceId}/tools/search`, { method: "POST", body: CALL });
    const text = await reply.text();
    if (reply.headers.has("x-toolquake-error")) refused++;
    else answered.get(traceId).push(text);
  };
  const agent = async () => {
    while (running) {
      const traceId = randomBytes(8).toString("hex");
      answered.set(traceId, []);
      for (let step = 0; step < 10; step++) await Promise.allSettled([1, 2, 3].map(() => call(traceId)));
    }
  };
  const agents = Array.from({ length: 8 }, agent);
  for (let kill = 0; kill < 50; kill++) {
    await sleep(150 + kill * 7);
    await servers[kill % 2].stop("SIGKILL");
    servers[kill % 2] = await start();
  }
  report("calls refused during 50 kills of one of two replicas", refused, "none", refused === 0);
  database.crash();
  await sleep(1000);
  database.start();
  await sleep(1000);
  const whileDown = refused;
  await sleep(2000);
  running = false;
  await Promise.all(agents);
  const figure = `${whileDown} meanwhile, ${refused - whileDown} after`;
  report(
    "calls refused with a mark at a crash of the database",
    figure,
    "some, then none",
    whileDown > 0 && refused === whileDown,
  );
  await Promise.all(servers.map((server) => server.stop()));

  const store = await Store.open(database.url, { create: false });
  let [calls, lost, traces, differing] = [0, 0, 0, 0];
  for (const [traceId, replies] of answered) {
    const trace = await store.traces.read(traceId);
    const stored = trace?.calls.map(({ delivery }) => delivery.body) ?? [];
    calls += replies.length;
    lost += replies.filter((text) => !stored.includes(text) || !stored.splice(stored.indexOf(text), 1)).length;
    if (trace) traces++;
    if (trace && (await firstDifference(asStreamed(trace)))) differing++;
  }
  await store.close();
  report("answered calls lost in all that", `${lost} of ${calls}`, "none", lost === 0 && calls > 0);
  report("traces that do not replay", `${differing} of ${traces}`, "none", differing === 0);
}

async function keptResults() {
  const contracts = written("kept.json", {
    tool_name: "search",
    input_schema: { type: "object", properties: { query: {}, max_results: {} } },
    idempotency_key: "query",
    responses: [
      { effects: [{ insert: "searches", value: "${id}" }], output: { text: `\${id}${" word".repeat(200_000)}` } },
    ],
  });
  const server = await toolquake({ db: "kept.db", contracts, profile: written("none.json", []), node: [HEAP] });
  const { succeeded } = await load(server, { calls: 1000, connections: 4, callsInTrace: 1 });
  report("traces with a 1 MB reply under an idempotency key", `${succeeded} answered`, "1000", succeeded === 1000);
  await server.stop();
  rmSync(join(scratch, "kept.db"));
}

async function pruning() {
  const server = await toolquake({ db: "pruned.db", node: [HEAP] });
  const loading = load(server, { seconds: 10, callsInTrace: 1000 });
  let [running, deleted] = [true, 0];
  loading.then(() => {
    running = false;
  });
  while (running)
    deleted += JSON.parse((await command("prune", "--keep", "0", "--db", "pruned.db", "--json")).stdout).traces;
  const { calls, refused } = await loading;
  report(
    `calls refused while prune took ${deleted} traces`,
    `${refused} of ${calls}`,
    "none",
    refused === 0 && deleted > 0,
  );
  await server.stop();

  const flags = ["--contracts", here("fixture/contracts"), "--db", "kept-small.db", "--keep-mb", "20", "--idle-s", "1"];
  const keeping = await launch((port) => [
    process.execPath,
    HEAP,
    MAIN,
    "serve",
    ...flags,
    "--port",
    port,
    "--control-port",
    "0",
  ]);
  const sizes = [];
  for (let stretch = 0; stretch < 12; stretch++) {
    if ((await load(keeping, { calls: 10_000 })).refused > 0) throw new Error("a call was refused");
    await sleep(4000);
    sizes.push(statSync(join(scratch, "kept-small.db")).size / 2 ** 20);
  }
  report(
    "the file after 120,000 calls with --keep-mb 20",
    `${sizes.at(-1).toFixed(0)} MB`,
    "under 40 MB",
    sizes.at(-1) < 40,
  );
  await keeping.stop();
}

async function killedMerges() {
  const shards = ["1", "2"].map((part) => `shard-${part}.db`);
  const plan = [
    here("../../scenarios/checkout.yaml"),
    "--agent",
    "demo:careful",
    "--repeat",
    "200",
    "--seed",
    "1",
    "--time-scale",
    "0",
  ];
  for (const [index, db] of shards.entries()) await command("run", ...plan, "--shard", `${index + 1}/2`, "--db", db);
  const started = performance.now();
  await command("merge", ...shards, "--db", "merged.db");
  const tookMs = performance.now() - started;
  const outcomes = { nothing: 0, whole: 0, ghost: 0 };
  for (let kill = 1; kill <= 20; kill++) {
    const db = `merged-${kill}.db`;
    const child = spawn(process.execPath, [HEAP, MAIN, "merge", ...shards, "--db", db], {
      cwd: scratch,
      stdio: "ignore",
    });
    setTimeout(() => child.kill("SIGKILL"), (tookMs * kill) / 18);
    await once(child, "exit");
    const { runs = [] } = JSON.parse((await command("show", "--db", db, "--json")).stdout || "{}");
    const counts = runs[0] && JSON.parse((await command("show", runs[0].run_id, "--db", db, "--json")).stdout).counts;
    outcomes[runs.length === 0 ? "nothing" : runs.length === 1 && counts.PASS === 200 ? "whole" : "ghost"]++;
  }
  report(
    "what 20 kills of merge left",
    JSON.stringify(outcomes),
    "no ghost run",
    outcomes.ghost === 0 && outcomes.nothing > 0,
  );
}

export const PARTS = { replicas, "kept-results": keptResults, pruning, "killed-merges": killedMerges };
