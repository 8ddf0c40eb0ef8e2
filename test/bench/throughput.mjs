// toolquake beside a bare hono handler and other mock servers, in interleaved rounds.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DatabaseSync } from "@photostructure/sqlite";
import { bareHono, installPeers, PEERS } from "./contenders.mjs";
import { MACHINE, median, report, scratch, toolquake } from "./harness.mjs";
import { load } from "./load.mjs";

const options = {
  rounds: { type: "string", default: "9" },
  seconds: { type: "string", default: "3" },
  "no-peers": { type: "boolean" },
};
const { values } = parseArgs({ options });
const [rounds, seconds] = [Number(values.rounds), Number(values.seconds)];
const peers = values["no-peers"] ? {} : PEERS;
if (peers === PEERS) installPeers();

const servers = {};
let answered = 1; // The call that showed it had started.

/** The others are stopped meanwhile, so that no collector or compiler of theirs takes the core. */
async function measure(name, forSeconds) {
  servers[name].signal("SIGCONT");
  const result = await load(servers[name], { seconds: forSeconds });
  servers[name].signal("SIGSTOP");
  if (result.refused > 0 || !(result.succeeded > 0.85 * result.calls))
    throw new Error(`${name} gave ${JSON.stringify(result)}`);
  if (name === "toolquake") answered += result.calls;
  return result;
}

for (const [name, start] of Object.entries({ "bare hono": bareHono, toolquake, ...peers })) {
  servers[name] = await start();
  await measure(name, name === "WireMock" ? 80 : 5);
}
const names = Object.keys(servers);
const results = Object.fromEntries(names.map((name) => [name, []]));
for (let round = 0; round < rounds; round++) {
  for (const name of round % 2 ? names : names.toReversed()) results[name].push(await measure(name, seconds));
}

const ratio = (name, other, figure) =>
  median(results[name].map((result, round) => result[figure] / results[other][round][figure]));
const row = (name) => ({
  "calls/s": Math.round(median(results[name].map(({ perSecond }) => perSecond))),
  "share of bare": Number(ratio(name, "bare hono", "perSecond").toFixed(2)),
  "p99 ms": Number(median(results[name].map(({ p99Ms }) => p99Ms)).toFixed(1)),
  "peak MB": Math.round(servers[name].peakMb()),
});
console.log(`${MACHINE}; ${rounds} rounds of ${seconds} s`);
console.table(Object.fromEntries(names.map((name) => [name, row(name)])));

const share = ratio("toolquake", "bare hono", "perSecond");
const peakMb = servers.toolquake.peakMb();
servers.toolquake.signal("SIGCONT");
const { recorded } = new DatabaseSync(join(scratch, "bench.db"))
  .prepare("SELECT count(*) AS recorded FROM calls")
  .get();
report("calls recorded", recorded, `all ${answered} that were answered`, recorded === answered);
report("share of bare hono", share.toFixed(2), "at least 0.60", share >= 0.6);
report("peak memory", `${peakMb.toFixed(0)} MB`, "under 150 MB", peakMb < 150);
for (const name of Object.keys(peers)) {
  const lead = ratio("toolquake", name, "perSecond");
  report(`throughput over ${name}'s`, lead.toFixed(2), "over 1", lead > 1);
}
if (peers.WireMock) {
  const p99 = ratio("toolquake", "WireMock", "p99Ms");
  report("p99 over WireMock's", p99.toFixed(2), "at most 0.25", p99 <= 0.25);
}
process.exit();
