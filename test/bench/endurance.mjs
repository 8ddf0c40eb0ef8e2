// Whether the sandbox stays the same under a long run, a long trace, many hangs, many kills, a full disk and a shared store.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { DatabaseSync } from "@photostructure/sqlite";
import { PARTS as CHECKS } from "./endurance/checks.mjs";
import { PARTS as FILES } from "./endurance/files.mjs";
import { PARTS as STORES } from "./endurance/stores.mjs";
import { here, MACHINE, MAIN, median, report, scratch, toolquake } from "./harness.mjs";
import { load, requestText } from "./load.mjs";

const written = (name, text) => writeFileSync(join(scratch, name), text) ?? join(scratch, name);
const percent = (share) => `${(share * 100).toFixed(0)}%`;

function commandMs(...args) {
  const started = performance.now();
  execFileSync(process.execPath, [MAIN, ...args], { cwd: scratch });
  return performance.now() - started;
}

async function longRun() {
  const [server, fresh] = [await toolquake({ db: "full.db" }), await toolquake({ db: "small.db" })];
  for (const each of [server, fresh]) await load(each, { calls: 10, connections: 1, traceId: "probe" });
  const memory = [];
  for (let stretch = 0; stretch < 20; stretch++) {
    await load(server, { calls: 100_000 });
    memory.push(server.memoryMb());
  }
  const [early, late] = [median(memory.slice(1, 6)), median(memory.slice(-5))];
  report(
    "memory, early and after 2 million calls",
    `${early.toFixed(0)} and ${late.toFixed(0)} MB`,
    "within 10%",
    late < 1.1 * early,
  );

  for (const command of ["show", "replay"]) {
    const slower = median(
      Array.from(
        { length: 9 },
        () => commandMs(command, "probe", "--db", "full.db") / commandMs(command, "probe", "--db", "small.db"),
      ),
    );
    report(`time of ${command} in that store, against an empty one`, percent(slower), "within 20%", slower < 1.2);
  }
  // The machine drifts over minutes, so "the start" is a fresh sandbox measured in turn with this one.
  await load(fresh, { seconds: 5 });
  const shares = [];
  for (let round = 0; round < 9; round++)
    shares.push((await load(server, { seconds: 1 })).perSecond / (await load(fresh, { seconds: 1 })).perSecond);
  report(
    "throughput by then, against a fresh sandbox's",
    percent(median(shares)),
    "at least 80%",
    median(shares) >= 0.8,
  );
  await Promise.all([server.stop(), fresh.stop()]);
}

async function longTrace() {
  const inserting = '  - effects: [{insert: searches, value: "${input}"}]\n    output:';
  const contracts = written(
    "inserts.yaml",
    readFileSync(here("fixture/contracts/search.yaml"), "utf8").replace("  - output:", inserting),
  );
  const server = await toolquake({ db: "long.db", contracts });
  const ratios = [];
  for (let round = 0; round < 9; round++) {
    const costAt = async (position) => {
      const traceId = `long-${round}-${position}`;
      await load(server, { calls: position, traceId });
      return (await load(server, { calls: 200, connections: 1, traceId })).p50Ms;
    };
    ratios.push((await costAt(10_000)) / (await costAt(100)));
  }
  report(
    "cost of call 10,000 against call 100, each inserting",
    percent(median(ratios)),
    "within 20%",
    median(ratios) < 1.2,
  );
  await server.stop();
}

async function hangs() {
  const profile = written("hangs.yaml", "rules: [{fault: hang, when: \"input.query == 'hang'\"}]");
  // With a small heap, ten waves survive only if each is freed.
  const server = await toolquake({ db: "hangs.db", profile, node: ["--max-old-space-size=128"] });
  await load(server, { seconds: 5 });
  const db = new DatabaseSync(join(scratch, "hangs.db"));
  const arrived = (wave) => db.prepare("SELECT 1 FROM traces WHERE trace_id GLOB ?").all(`hang-${wave}-*`).length;
  const [shares, memory] = [[], []];
  for (let wave = 0; wave < 10; wave++) {
    const before = await load(server, { seconds: 2 });
    const sockets = [];
    for (let held = 0; held < 5000; held++) {
      const socket = connect(new URL(server.url).port, "127.0.0.1");
      await once(socket, "connect");
      socket.write(requestText(server, `hang-${wave}-${held}`, '{"query":"hang"}'));
      sockets.push(socket);
    }
    while (arrived(wave) < sockets.length) await sleep(100);
    shares.push((await load(server, { seconds: 2 })).perSecond / before.perSecond);
    if (sockets.some((socket) => socket.bytesRead > 0 || socket.destroyed)) throw new Error("a call did not hang");
    for (const socket of sockets) socket.destroy();
    await sleep(1000);
    memory.push(server.memoryMb());
  }
  report("throughput beside 5,000 hangs", percent(median(shares)), "at least 80%", median(shares) >= 0.8);
  const [early, late] = [Math.max(...memory.slice(0, 4)), Math.max(...memory.slice(-4))];
  report(
    "memory after the first and the last waves of them",
    `${early.toFixed(0)} and ${late.toFixed(0)} MB`,
    "within 10%",
    late < 1.1 * early,
  );
  await server.stop();
}

/** Twice the heap waits in the arguments of hung calls, and then twice the heap in delayed replies. */
async function largeWaits() {
  const text = "a".repeat(5_000_000);
  const contract = { tool_name: "search", input_schema: {}, responses: [{ output: { text } }] };
  const rules = [
    { fault: "hang", when: "input.hangs" },
    { fault: "latency", ms: 600_000, when: "input.waits" },
  ];
  const server = await toolquake({
    db: "waits.db",
    contracts: written("waits.json", JSON.stringify(contract)),
    profile: written("wait-rules.json", JSON.stringify(rules)),
    node: ["--max-old-space-size=256"],
  });
  const db = new DatabaseSync(join(scratch, "waits.db"));
  const hasArrived = (id) => db.prepare("SELECT 1 FROM traces WHERE trace_id = ?").get(id);
  for (const [what, input] of [
    ["hung calls", { hangs: true, text }],
    ["delayed replies", { waits: true }],
  ]) {
    const sockets = [];
    let isAlive = true;
    for (let count = 0; count < 100 && isAlive; count++) {
      const id = `${what[0]}-${count}`;
      const socket = connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
      socket.on("close", () => (isAlive = false)).write(requestText(server, id, JSON.stringify(input)));
      sockets.push(socket);
      while (isAlive && !hasArrived(id)) await sleep(20);
    }
    const served = isAlive && (await load(server, { calls: 5, connections: 1 })).succeeded === 5;
    const figure = served ? `others are answered, at ${server.memoryMb().toFixed(0)} MB` : "it stopped answering";
    report(`100 ${what} of 5 MB`, figure, "others are answered", served);
    for (const socket of sockets) socket.destroy();
  }
  await server.stop();
}

/** The number of answered calls of each trace, and the `onReply` that counts them. */
function tally() {
  const answered = new Map();
  return [answered, (id) => answered.set(id, (answered.get(id) ?? 0) + 1)];
}

function reportLost(when, file, answered) {
  const db = new DatabaseSync(join(scratch, file));
  const count = db.prepare("SELECT count(*) AS calls FROM calls JOIN traces ON key = trace WHERE trace_id = ?");
  const lost = [...answered].reduce((sum, [id, calls]) => sum + Math.max(0, calls - count.get(id).calls), 0);
  const total = [...answered.values()].reduce((sum, calls) => sum + calls);
  const sound = db.prepare("PRAGMA integrity_check").get().integrity_check === "ok";
  report(`answered calls lost ${when}`, `${lost} of ${total}`, "none, in a sound store", lost === 0 && sound);
}

async function kills() {
  const [answered, onReply] = tally();
  for (let kill = 0; kill < 50; kill++) {
    const server = await toolquake({ db: "kills.db" });
    const loading = load(server, { seconds: 10, onReply });
    await sleep(150 + kill * 7);
    await server.stop("SIGKILL");
    await loading;
  }
  reportLost("in 50 kills", "kills.db", answered);
}

/** The kernel's limit on a file's size stands in for the disk's end, since it needs no privilege and can be lifted. */
async function fullDisk() {
  const server = await toolquake({ db: "cramped.db" });
  const room = (bytes) => execFileSync("prlimit", ["--pid", String(server.pid), `--fsize=${bytes}:`]);
  const [answered, onReply] = tally();
  room(2 ** 21);
  const cramped = await load(server, { seconds: 3, onReply });
  room("unlimited");
  const after = await load(server, { seconds: 1, onReply });
  await server.stop();
  report(
    "calls refused with a mark on a full disk",
    `${cramped.refused} of ${cramped.calls}`,
    "some",
    cramped.refused > 0,
  );
  report(
    "calls refused once there is room",
    `${after.refused} of ${after.calls}`,
    "none",
    after.calls > 0 && after.refused === 0,
  );
  reportLost("across the full disk", "cramped.db", answered);
}

async function sharedStore() {
  const server = await toolquake({ db: "shared.db" });
  const [answered, onReply] = tally();
  const command = (...args) =>
    promisify(execFile)(process.execPath, [MAIN, ...args, "--db", "shared.db"], { cwd: scratch });
  const scenario = here("../../scenarios/checkout.yaml");
  let [running, shown, refused] = [true, 0, 0];
  const run = command(
    "run",
    scenario,
    "--agent",
    "demo:careful",
    "--repeat",
    "200",
    "--concurrency",
    "16",
    "--json",
  ).finally(() => {
    running = false;
  });
  for (; running; shown++)
    refused += (await Promise.all([load(server, { seconds: 1, onReply }), command("show")]))[0].refused;
  const { PASS } = JSON.parse((await run).stdout).counts;
  await server.stop();
  report(
    `beside a run and ${shown} shows on one store`,
    `${PASS} attempts passed, ${refused} calls refused`,
    "200, and none",
    PASS === 200 && refused === 0,
  );
  reportLost("meanwhile", "shared.db", answered);
}

const PARTS = {
  "long-run": longRun,
  "long-trace": longTrace,
  hangs,
  "large-waits": largeWaits,
  kills,
  "full-disk": fullDisk,
  shared: sharedStore,
  ...FILES,
  ...CHECKS,
  ...STORES,
};
console.log(MACHINE);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
process.exit();
