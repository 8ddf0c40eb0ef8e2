// How long each view takes to open in Chromium on a large store, and how an agent's calls fare meanwhile.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { launch } from "../browser/chromium.mjs";
import { grow } from "./dashboard-store.mjs";
import { quantile } from "./load.mjs";

const SIZE = { traces: 100_000, runs: 50, attempts: 1000 };
const LONG_CALLS = 10_000;
const ROUNDS = 3;
const OPEN_TARGET_MS = 1000;
/** A query on the thread of the calls would hold one of them for as long as it took. */
const CALL_TARGET_MS = 100;
const ROOT = join(import.meta.dirname, "../..");
const MAIN = join(ROOT, "dist/cli/main.js");

const post = (url, body) => fetch(url, { method: "POST", body: JSON.stringify(body) }).then((reply) => reply.text());

await (isMainThread ? measure() : keepCalling());

/** An agent in a thread of its own. Any message gets the times of its calls since the last. */
async function keepCalling() {
  const times = [];
  parentPort.on("message", () => parentPort.postMessage(times.splice(0)));
  for (;;) {
    const started = performance.now();
    await post(`${workerData}/t/steady/tools/web_search`, { query: "tea" });
    times.push(performance.now() - started);
    await sleep(20);
  }
}

async function fill(url) {
  let made = 0;
  const client = async () => {
    while (made++ < LONG_CALLS) await post(`${url}/tools/web_search`, { query: `question ${made}` });
  };
  await Promise.all(Array.from({ length: 32 }, client));
}

async function measure() {
  const cwd = mkdtempSync(join(tmpdir(), "toolquake-bench-"));
  const doubtful = {
    test_id: "doubtful",
    user_input: "Please charge my card for order A-1001.",
    budget: { tokens: 1 },
  };
  writeFileSync(join(cwd, "doubtful.json"), JSON.stringify(doubtful));
  const flags = ["--agent", "demo:naive", "--time-scale", "0", "--concurrency", "16"];
  spawnSync(process.execPath, [MAIN, "run", join(ROOT, "scenarios"), "doubtful.json", ...flags], { cwd });
  const db = join(cwd, ".toolquake/toolquake.db");
  console.log(grow(db, SIZE), `${Math.round(statSync(db).size / 1e6)} MB`);

  const ports = ["--port", "0", "--control-port", "0", "--json"];
  const server = spawn(process.execPath, [MAIN, "serve", ...ports], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const listening = once(server.stdout, "data");
  let [browser, agent] = [];
  try {
    browser = await launch();
    const { url, control_url: control } = JSON.parse((await listening)[0]);
    await post(`${control}/api/traces`, { trace_id: "long", rules: [{ fault: "error", probability: 0.1 }] });
    await fill(`${url}/t/long`);
    const replay = JSON.parse(await post(`${control}/api/traces/long/replay`, {}));
    await fill(replay.url);

    agent = new Worker(new URL(import.meta.url), { workerData: url });
    const callTimes = async () => agent.postMessage(0) || (await once(agent, "message"))[0];
    const page = await browser.newPage();
    const open = async (view, drawn) => {
      await page.goto("about:blank");
      await page.goto(`${control}/#/${view}`, { waitUntil: "commit" });
      const ready = (selector) =>
        document.querySelector(selector) && !document.querySelector(".loading") && performance.now();
      return (await page.waitForFunction(ready, drawn)).jsonValue();
    };
    await sleep(1000);
    await callTimes();
    await sleep(5000);
    const alone = await callTimes();

    const opened = { "the first page after a start": [await open("traces", "a.row")] };
    const { runs } = await (await fetch(`${control}/api/dashboard/runs`)).json();
    const views = {
      traces: ["traces", "a.row"],
      "traces, by the start of an id": ["traces?search=a", "a.row"],
      "traces, by tool, fault and verdict": ["traces?tool=charge_card&fault=connection_reset&verdict=FAIL", "a.row"],
      "traces, by a fault that none has": ["traces?fault=clock_skew", ".empty"],
      "traces, by a tool that none has": ["traces?tool=none", ".empty"],
      "traces, by a verdict that none has": ["traces?verdict=BLOCKED", ".empty"],
      "a long trace": ["trace?id=long", ".call"],
      "a long trace, at its last call": [`trace?id=long&at=call:${LONG_CALLS}`, ".sought .value"],
      "a long replay beside its original": [`replay?id=${replay.trace_id}`, ".call"],
      runs: ["runs", "a.row"],
      "a run": [`run?id=${runs[0].run_id}`, ".attempt"],
      "two runs compared": [`compare?baseline=${runs[1].run_id}&candidate=${runs[0].run_id}`, "li.row"],
      review: ["review", "form.review"],
      tools: ["tools", "textarea"],
    };
    for (let round = 0; round < ROUNDS; round++)
      for (const [name, view] of Object.entries(views)) opened[name] = [...(opened[name] ?? []), await open(...view)];
    // It grades 2,000 traces for each load, so it is timed but not held to the target of the views that only read.
    const clusters = [];
    for (let round = 0; round < ROUNDS; round++) clusters.push(await open("clusters", ".cluster"));
    const meanwhile = await callTimes();

    const spread = (times, shares) =>
      Object.fromEntries(Object.entries(shares).map(([name, share]) => [name, Math.round(quantile(times, share))]));
    const table = (rows, shares) =>
      console.table(Object.fromEntries(Object.entries(rows).map(([name, times]) => [name, spread(times, shares)])));
    table({ ...opened, "clusters (no target)": clusters }, { median_ms: 0.5, slowest_ms: 1 });
    table({ "calls alone": alone, "calls while views open": meanwhile }, { p50_ms: 0.5, p99_ms: 0.99, slowest_ms: 1 });
    const met =
      Object.values(opened)
        .flat()
        .every((ms) => ms < OPEN_TARGET_MS) && quantile(meanwhile, 1) < CALL_TARGET_MS;
    console.log(
      `${cpus().length} cores, load ${loadavg()[0].toFixed(1)}, Node ${process.version}, Chromium ${browser.version()}`,
    );
    console.log(
      `${met ? "Met" : "Missed"}: each view but clusters under ${OPEN_TARGET_MS} ms, and each call under ${CALL_TARGET_MS} ms`,
    );
    if (!met) process.exitCode = 1;
  } finally {
    await Promise.all([agent?.terminate(), browser?.close()]);
    if (server.kill()) await once(server, "exit");
    rmSync(cwd, { recursive: true, force: true });
  }
}
