// Start-up and replay.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { bareHono } from "./contenders.mjs";
import { here, MACHINE, MAIN, median, positive, report, scratch, toolquake } from "./harness.mjs";
import { load } from "./load.mjs";

const { rounds } = new Command("npm run bench:operations --")
  .option("--rounds <n>", "how often each start is measured", positive, 7)
  .parse()
  .opts();

const contract = readFileSync(here("fixture/contracts/search.yaml"), "utf8");

/** No earlier start has seen their paths or their text, so no cache can hold them. */
function thousandContracts(round) {
  const folder = join(scratch, `many-${round}`);
  mkdirSync(folder);
  for (let index = 0; index < 1000; index++) {
    const name = index === 0 ? "search" : `search_${round}_${index}`;
    writeFileSync(join(folder, `${index}.yaml`), contract.replace("search", name));
  }
  return folder;
}

console.log(`${MACHINE}; ${rounds} rounds`);
const starts = { bare: [], one: [], first: [], second: [] };
for (const [round, contracts] of Array.from({ length: rounds }, (_, round) => thousandContracts(round)).entries()) {
  const many = () => toolquake({ db: `many-${round}.db`, contracts });
  const contenders = { first: many, bare: bareHono, second: many, one: () => toolquake({ db: `one-${round}.db` }) };
  for (const [name, start] of Object.entries(contenders)) {
    const server = await start();
    starts[name].push(server.startMs);
    await server.stop("SIGTERM");
  }
}

const timesBare = (name) => median(starts[name].map((ms, round) => ms / starts.bare[round]));
const figure = (name) => `${median(starts[name]).toFixed(0)} ms, ${timesBare(name).toFixed(1)} times bare hono's`;
report("first answer with one contract", figure("one"), "within 3 times", timesBare("one") <= 3);
report(
  "first answer with 1,000, from the second start on",
  figure("second"),
  "within 4 times",
  timesBare("second") <= 4,
);
console.log(`      first answer with 1,000, on the first start: ${figure("first")}`);

await load(await toolquake(), { calls: 10_000, traceId: "long" });
const started = performance.now();
execFileSync(process.execPath, [MAIN, "replay", "long", "--db", "bench.db"], { cwd: scratch });
console.log(`      replay of 10,000 calls, the whole command: ${(performance.now() - started).toFixed(0)} ms`);
process.exit();
