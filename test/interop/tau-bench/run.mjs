// Plays tau-bench's 200 recorded gpt-4o airline conversations as the agent, and holds our verdicts against their rewards.
// Usage: npm run test:tau-bench -- CHECKOUT, where that is a clone of github.com/sierra-research/tau-bench.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";

const PUBLISHED = "0.420 0.273 0.220 0.200";
const WRITES = /^(book|cancel|send|update)_/;
const [MAIN, HANDLERS] = ["../../../dist/cli/main.js", "handlers.py"].map((path) => join(import.meta.dirname, path));

const checkout = resolve(process.argv[2] ?? "tau-bench");
process.env.TAU_BENCH = checkout;
const read = (path) => JSON.parse(readFileSync(join(checkout, path), "utf8"));
const conversations = read("historical_trajectories/gpt-4o-airline.json");
const cwd = mkdtempSync(join(tmpdir(), "toolquake-tau-"));
const write = (name, value) => writeFileSync(join(cwd, name), JSON.stringify(value));
const idOf = ({ task_id, trial }) => `task-${task_id}-trial-${trial}`;

/** Each of the user's messages, with the calls and the answer that followed. The last may have led to neither. */
function turnsOf({ traj }) {
  const turns = [];
  for (const { role, content, tool_calls } of traj) {
    if (role === "user") turns.push({ input: content, calls: [] });
    if (role === "tool") turns.at(-1).calls.at(-1).got = content;
    if (role === "assistant" && tool_calls) turns.at(-1).calls.push(tool_calls[0].function);
    else if (role === "assistant") turns.at(-1).answer = content;
  }
  return turns.filter(({ calls, answer }) => calls.length > 0 || answer);
}

function scenarioOf(conversation) {
  const { actions, outputs } = conversation.info.task;
  const [first, ...later] = turnsOf(conversation).map(({ input }) => input);
  return {
    test_id: idOf(conversation),
    contracts: "tools.json",
    initial_state: "data.json",
    user_input: `${first} (${idOf(conversation)})`,
    follow_ups: later,
    same_state_as: actions.map(({ name, kwargs }) => ({ tool: name, arguments: kwargs })),
    // tau-bench looks for each output in every answer, with the commas taken out.
    evaluation_rules: outputs.map((text) => ({
      functional_correctness: `some answer matches /${[...text].join(",?")}/i`,
    })),
  };
}

const tools = JSON.parse(execFileSync("python3", ["-B", HANDLERS]));
write(
  "tools.json",
  tools.map(({ name, description, parameters }) => ({
    tool_name: name,
    description,
    input_schema: parameters,
    writes: WRITES.test(name),
    handler: `${HANDLERS}#${name}`,
  })),
);
const tables = ["flights", "reservations", "users"];
write("data.json", Object.fromEntries(tables.map((name) => [name, read(`tau_bench/envs/airline/data/${name}.json`)])));
write("scenarios.json", conversations.map(scenarioOf));

// A field of the data has been renamed since the recordings were made.
const dataIn = (text) => (/^[[{]/.test(text) ? JSON.parse(text.replace('"province":', '"state":')) : text);
const sessions = new Map();
const replies = { same: 0, different: [] };
const agent = createServer(async (request, response) => {
  const { session_id, input, sandbox_url } = await json(request);
  const id = /\((task-\d+-trial-\d)\)$/.exec(input)?.[1];
  if (id) sessions.set(session_id, { id, turns: turnsOf(conversations.find((one) => idOf(one) === id)) });
  const session = sessions.get(session_id);
  const { calls, answer = "(The recording ends here.)" } = session.turns.shift();
  for (const { name, arguments: body, got } of calls) {
    const reply = await fetch(`${sandbox_url}/tools/${name}`, { method: "POST", body });
    const said = await reply.json();
    if (isDeepStrictEqual(dataIn(reply.ok ? said : said.message), dataIn(got))) replies.same++;
    else
      replies.different.push(`${session.id} ${name}: ${JSON.stringify(said).slice(0, 160)}, not ${got?.slice(0, 160)}`);
  }
  response.end(JSON.stringify({ output: answer }));
});
await once(agent.listen(0, "127.0.0.1"), "listening");

const flags = ["--agent", `http://127.0.0.1:${agent.address().port}`, "--settle-ms", "0", "--json"];
const { attempts } = await new Promise((done, fail) =>
  execFile(
    process.execPath,
    [MAIN, "run", "scenarios.json", ...flags],
    { cwd, maxBuffer: 2 ** 28 },
    (_, stdout, stderr) => (stdout ? done(JSON.parse(stdout)) : fail(new Error(stderr))),
  ),
);
agent.close();
rmSync(cwd, { recursive: true });

const graded = conversations.map((conversation) => {
  const { checks, reason } = attempts.find(({ scenario }) => scenario === idOf(conversation));
  const isTaus = ({ check_id }) => ["same_state", "rule"].includes(check_id);
  const passed = checks.some(isTaus) && checks.filter(isTaus).every(({ status }) => status === "PASS");
  const failed = checks.filter(({ status, advisory }) => status !== "PASS" && !advisory);
  return {
    ...conversation,
    passed,
    reason,
    unmet: failed.filter(isTaus),
    others: failed.filter((one) => !isTaus(one)),
  };
});

/** The chance that k trials of a task all pass, averaged over the tasks. */
function passHats(passes) {
  const tasks = [...new Set(graded.map(({ task_id }) => task_id))];
  const counts = tasks.map((task) => graded.filter((one) => one.task_id === task && passes(one)).length);
  const chance = (count, k) => (k === 0 ? 1 : (chance(count, k - 1) * Math.max(0, count - k + 1)) / (4 - k + 1));
  return [1, 2, 3, 4]
    .map((k) => (counts.reduce((sum, count) => sum + chance(count, k), 0) / tasks.length).toFixed(3))
    .join(" ");
}

console.log(`${replies.same} calls got the recorded reply, and ${replies.different.length} another.`);
for (const line of replies.different) console.log(`  ${line}`);
const differing = graded.filter(({ passed, reward }) => passed !== (reward === 1));
console.log(`${graded.length - differing.length} of ${graded.length} verdicts equal the recorded reward.`);
for (const one of differing) {
  const why = one.info.reward_info ? (one.unmet[0]?.reason ?? one.reason) : "tau-bench cut it off, and never graded it";
  console.log(`  ${idOf(one)}: reward ${one.reward}, and ${one.passed ? "PASS" : "FAIL"} here. ${why ?? ""}`);
}
const counted = passHats(({ passed, info }) => passed && info.reward_info);
console.log(`pass^1 to pass^4: ${passHats(({ passed }) => passed)}`);
console.log(`With the conversations that were cut off as failures: ${counted}. Published: ${PUBLISHED}`);
const flagged = graded.filter(({ others }) => others.length > 0);
console.log(`Our other checks fail or doubt ${flagged.length} conversations:`);
for (const one of flagged)
  for (const { status, check_id, reason } of one.others)
    console.log(`  ${idOf(one)} (reward ${one.reward}): ${status} ${check_id}: ${reason.slice(0, 240)}`);
process.exitCode = counted === PUBLISHED && replies.different.length === 0 ? 0 : 1;
