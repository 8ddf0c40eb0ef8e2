// toolquake beside a bare hono handler, in interleaved rounds. BENCH_ROUNDS and BENCH_SECONDS change the plan.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { parse } from "yaml";
import { load, quantile } from "./load.mjs";

const TARGET = 0.45;
const rounds = Number(process.env.BENCH_ROUNDS ?? 9);
const seconds = Number(process.env.BENCH_SECONDS ?? 3);
const here = (path) => join(import.meta.dirname, path);
const scratch = mkdtempSync(join(tmpdir(), "toolquake-bench-"));
const db = join(scratch, "bench.db");

// The servers get one core, and the load another.
const pinned = cpus().length > 1 && spawnSync("taskset", ["-apc", "1", String(process.pid)]).status === 0;
const children = [];

async function start(...args) {
  const [command, ...rest] = [...(pinned ? ["taskset", "-c", "0"] : []), process.execPath, ...args];
  const child = spawn(command, rest, { stdio: ["ignore", "pipe", "ignore"] });
  children.push(child);
  const [line] = await once(child.stdout, "data");
  return JSON.parse(line).url;
}

try {
  const { output } = parse(readFileSync(here("fixture/contracts/search.yaml"), "utf8")).responses[0];
  const files = ["--contracts", here("fixture/contracts"), "--profile", here("fixture/ten-rules.yaml"), "--db", db];
  const urls = {
    bare: await start(here("bare-hono.mjs"), JSON.stringify(output)),
    toolquake: await start(
      here("../../dist/cli/main.js"),
      "serve",
      ...files,
      "--port",
      "0",
      "--control-port",
      "0",
      "--json",
    ),
  };
  const results = { bare: [], toolquake: [] };
  let answered = 0;
  // Round 0 warms up.
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? ["bare", "toolquake"] : ["toolquake", "bare"]) {
      const result = await load(urls[name], { seconds });
      if (!(result.statuses[200] > 0.85 * result.calls))
        throw new Error(`${name} answered ${JSON.stringify(result.statuses)}`);
      if (name === "toolquake") answered += result.calls;
      if (round > 0) results[name].push(result);
    }
  }

  const { recorded } = new DatabaseSync(db).prepare("SELECT count(*) AS recorded FROM calls").get();
  const median = (name, figure) =>
    quantile(
      results[name].map((result) => result[figure]),
      0.5,
    );
  const ratios = results.toolquake.map(({ perSecond }, round) => perSecond / results.bare[round].perSecond);
  const share = quantile(ratios, 0.5);
  console.log(
    `Node ${process.versions.node}, ${cpus()[0].model}, ${pinned ? "pinned to one core" : "not pinned"}, ${rounds} rounds of ${seconds} s`,
  );
  for (const name of Object.keys(urls)) {
    console.log(
      `${name.padEnd(10)} ${median(name, "perSecond").toFixed(0).padStart(6)} calls/s   p99 ${median(name, "p99Ms").toFixed(1)} ms`,
    );
  }
  console.log(
    `share of bare hono: median ${share.toFixed(2)} (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}), target ${TARGET}`,
  );
  console.log(`${answered} calls answered, ${recorded} recorded`);
  if (share < TARGET || recorded !== answered) process.exitCode = 1;
} finally {
  await Promise.all(children.map((child) => child.kill() && once(child, "exit")));
  rmSync(scratch, { recursive: true, force: true });
}
