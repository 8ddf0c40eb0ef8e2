// toolquake beside a bare hono handler, other mock servers and other ways of running it, in interleaved rounds.
import { Command, Option } from "commander";
import { bareHono, onPostgres, onSqlite, overMcp, REPLY } from "./contenders.mjs";
import { MACHINE, median, positive, report } from "./harness.mjs";
import { load } from "./load.mjs";
import { PEERS } from "./peers/start.mjs";

const [BARE, OURS, EARLIER, POSTGRES] = ["bare hono", "toolquake", "earlier release", "PostgreSQL"];
const MCP = Object.fromEntries(["2025-11-25", "2026-07-28"].map((date) => [`MCP ${date}`, () => overMcp(date)]));

const { rounds, seconds, warmUp, jvmWarmUp, against, postgres, peers, only } = new Command("npm run bench --")
  .option("--rounds <n>", "how often each server is measured", positive, 9)
  .option("--seconds <n>", "the length of a round", positive, 2)
  .option("--warm-up <seconds>", "the load that a server gets first", positive, 5)
  .option("--jvm-warm-up <seconds>", "the same for WireMock", positive, 80)
  .option("--against <folder>", "also measure an earlier release, in a checkout that is built")
  .option("--postgres [url]", "also measure toolquake on this database, or on a server that is started for it")
  .option("--no-peers", "leave out the other mock servers")
  .addOption(
    new Option("--only <names...>", "keep only these of the MCP rows and the other mock servers").choices(
      Object.keys({ ...MCP, ...PEERS }),
    ),
  )
  .parse()
  .opts();

const chosen = (starts) => Object.fromEntries(Object.entries(starts).filter(([name]) => only?.includes(name) ?? true));
const contenders = {
  [BARE]: bareHono,
  [OURS]: onSqlite,
  ...(against && { [EARLIER]: () => onSqlite(against) }),
  ...(postgres && { [POSTGRES]: () => onPostgres(postgres === true ? undefined : postgres) }),
  ...chosen(MCP),
  ...(peers && chosen(PEERS)),
};
const names = Object.keys(contenders);
const servers = {};

/** The others are stopped meanwhile, so that no collector or compiler of theirs takes the core. */
async function measure(name, forSeconds) {
  const server = servers[name];
  const cpuBeforeMs = server.cpuMs();
  server.signal("SIGCONT");
  const result = await load(server, { seconds: forSeconds, expected: REPLY.results[1].url });
  server.signal("SIGSTOP");
  if (result.refused > 0 || !(result.succeeded > 0.85 * result.calls))
    throw new Error(`${name} gave ${JSON.stringify(result)}`);
  server.answered += result.calls;
  return { ...result, cpuUs: (1000 * (server.cpuMs() - cpuBeforeMs)) / result.calls };
}

for (const name of names) {
  const server = await contenders[name]();
  servers[name] = { ...server, answered: 0, storedBefore: await server.storedCalls?.(), results: [] };
  await measure(name, name.startsWith("WireMock") ? jvmWarmUp : warmUp);
}
for (let round = 0; round < rounds; round++) {
  for (const name of round % 2 ? names : names.toReversed()) servers[name].results.push(await measure(name, seconds));
}

const middle = (name, figure) => median(servers[name].results.map((result) => result[figure]));
const ratio = (name, other, figure = "perSecond") =>
  median(servers[name].results.map((result, round) => result[figure] / servers[other].results[round][figure]));
const row = (name) => ({
  "calls/s": Math.round(middle(name, "perSecond")),
  "share of bare": Number(ratio(name, BARE).toFixed(2)),
  "CPU µs a call": Math.round(middle(name, "cpuUs")),
  "p99 ms": Number(middle(name, "p99Ms").toFixed(1)),
  "peak MB": Math.round(servers[name].peakMb()),
});
console.log(`${MACHINE}; ${rounds} rounds of ${seconds} s`);
console.table(Object.fromEntries(names.map((name) => [name, row(name)])));

for (const [name, { storedCalls, storedBefore, answered, signal }] of Object.entries(servers)) {
  if (!storedCalls) continue;
  signal("SIGCONT");
  const stored = (await storedCalls()) - storedBefore;
  report(`calls stored, ${name}`, stored, `all ${answered} that were answered`, stored === answered);
}

function compare(name, other, least, aim = "") {
  if (!servers[name] || !servers[other]) return;
  const share = ratio(name, other);
  report(
    `calls a second, ${name} over ${other}`,
    share.toFixed(2),
    `at least ${least.toFixed(2)}${aim}`,
    share >= least,
  );
}
compare(OURS, BARE, 0.6, ", and as near 0.90 as it goes");
compare(OURS, EARLIER, 1);
for (const name of [POSTGRES, ...Object.keys(MCP)]) compare(name, OURS, 0.5);
for (const name of Object.keys(PEERS)) compare(OURS, name, 1);
for (const name of names.filter((one) => one.startsWith("WireMock"))) {
  const p99 = ratio(OURS, name, "p99Ms");
  report(`p99, ${OURS} over ${name}`, p99.toFixed(2), "at most 0.25", p99 <= 0.25);
}
const peakMb = servers[OURS].peakMb();
report("peak memory", `${peakMb.toFixed(0)} MB`, "under 150 MB", peakMb < 150);
process.exit();
