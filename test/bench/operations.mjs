// Start-up, MCP calls and replay.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bareHono } from "./contenders.mjs";
import { here, MACHINE, MAIN, median, report, scratch, toolquake } from "./harness.mjs";
import { CALL, load } from "./load.mjs";

const many = join(scratch, "many");
mkdirSync(many);
const contract = readFileSync(here("fixture/contracts/search.yaml"), "utf8");
for (let index = 0; index < 1000; index++)
  writeFileSync(join(many, `${index}.yaml`), contract.replace("search", `search${index || ""}`));

console.log(MACHINE);
const starts = { bare: [], one: [], many: [], parsing: [] };
for (let round = 0; round < 9; round++) {
  const contenders = {
    bare: bareHono,
    one: () => toolquake({ db: `one-${round}.db` }),
    many: () => toolquake({ db: `many-${round}.db`, contracts: many }),
    parsing: () => bareHono("--import", here("parse-folder.mjs")),
  };
  for (const [name, start] of Object.entries(contenders)) {
    const server = await start();
    starts[name].push(server.startMs);
    await server.stop();
  }
}
const timesBare = (name) => median(starts[name].map((ms, round) => ms / starts.bare[round]));
for (const [name, what, most] of [
  ["one", "one contract", 3],
  ["many", "1,000 contracts", 6],
]) {
  const times = timesBare(name);
  report(
    `first answer with ${what}`,
    `${median(starts[name]).toFixed(0)} ms, ${times.toFixed(1)} times bare hono's`,
    `within ${most} times`,
    times <= most,
  );
}
console.log(`      bare hono, once yaml has only parsed those files: ${timesBare("parsing").toFixed(1)} times`);

const server = await toolquake();
const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":${CALL}}}`;
const rates = [];
for (let round = 0; round < 6; round++)
  rates.push((await load({ ...server, path: "/mcp" }, { seconds: 2, body })).perSecond);
console.log(`      MCP calls: ${median(rates.slice(1)).toFixed(0)} a second`);

await load(server, { calls: 10_000, traceId: "long" });
const started = performance.now();
execFileSync(process.execPath, [MAIN, "replay", "long", "--db", "bench.db"], { cwd: scratch });
console.log(`      replay of 10,000 calls, the whole command: ${(performance.now() - started).toFixed(0)} ms`);
process.exit();
