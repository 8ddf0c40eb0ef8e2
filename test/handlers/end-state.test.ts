import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { agentAt, call, statusesOf } from "../runner/support.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { blocksIn } from "../support/docs.js";
import { bikeHire, SWAP } from "./support.js";

const swap = ["swap_bike", SWAP];
const cancel = ["cancel_rental", { rental_id: "R2" }];
const look = ["list_bikes", {}];
const making = (...calls) =>
  agentAt(async ({ sandbox_url }) => {
    for (const [tool, input] of calls) await call(sandbox_url, tool, input);
    return "Is there anything else?";
  });

function project(changes = {}, files = {}) {
  const all = bikeHire();
  const cwd = folder({
    ...all,
    "scenarios/larger-bike.yaml": { ...parse(all["scenarios/larger-bike.yaml"]), ...changes },
    ...files,
  });
  const tq = (...args) => toolquake(args, { cwd });
  const run = async (agent, ...flags) =>
    (await tq("run", "scenarios", "--agent", agent.url, "--settle-ms", 0, "--json", ...flags)).json();
  return { cwd, tq, run };
}
const checkIn = (run, id) => run.attempts[0].checks.find(({ check_id }) => check_id === id);

describe("same_state_as", () => {
  test("fails an agent that did the task and more, with a diff by path and the call", async () => {
    const run = await project().run(await making(look, swap, cancel));
    expect(checkIn(run, "same_state")).toMatchObject({
      status: "FAIL",
      evidence_refs: ["call:3"],
      reason:
        'customers.C1.balance_cents is 4500, not 3500 (call 3); bikes.B2.free is true, not false (call 3); rentals.R2.status is "cancelled", not "booked" (call 3)',
    });
  });

  const both = [swap, cancel].map(([tool, input]) => ({ tool, arguments: input }));
  test.each([
    ["PASS", "the task, after a look and a refused try", {}, [look, ["swap_bike", { ...SWAP, bike_id: "B4" }], swap]],
    ["PASS", "times that a look has moved", { ignore_state: undefined }, [look, look, swap]],
    ["PASS", "another order", { same_state_as: both, ignore_state: undefined }, [cancel, swap]],
    ["PASS", "only looking, where nothing may change", { same_state_as: [] }, [look]],
    ["FAIL", "a write, where nothing may change", { same_state_as: [] }, [swap]],
    ["FAIL", "nothing done", {}, [look]],
    ["FAIL", "half of it", { same_state_as: both }, [swap]],
    ["PASS", "more, where that is ignored", { ignore_state: ["customers", "bikes.B2", "**.R2"] }, [swap, cancel]],
  ])("is %s on %s", async (status, _, changes, calls) => {
    expect(checkIn(await project(changes).run(await making(...calls)), "same_state").status).toBe(status);
  });

  test("is graded again with no code, and with other calls where the code is there", async () => {
    const { cwd, tq, run } = project();
    const { run_id } = await run(await making(swap, cancel));
    const scenario = join(cwd, "scenarios/larger-bike.yaml");
    writeFileSync(scenario, stringify({ ...parse(readFileSync(scenario, "utf8")), same_state_as: both }));
    const graded = async (...flags) => statusesOf((await tq("grade", run_id, "--json", ...flags)).json());
    const code = readFileSync(join(cwd, "contracts/hire.mjs"));
    rmSync(join(cwd, "contracts/hire.mjs"));
    expect(await graded()).toEqual(["FAIL"]);
    writeFileSync(join(cwd, "contracts/hire.mjs"), code);
    expect(await graded("--scenarios", "scenarios")).toEqual(["PASS"]);
  });

  test("tells of an expected call that its tool refuses", async () => {
    const { tq } = project({ same_state_as: [{ tool: "cancel_rental", arguments: { rental_id: "R9" } }] });
    const { stdout } = await tq("run", "scenarios", "--agent", (await making(look)).url);
    expect(stdout).toContain("call 1 of same_state_as (cancel_rental) is refused (404 No such rental)");
  });

  test.each([
    [{ same_state_as: [{ tool: "swap_bikes" }] }, 'Did you mean "swap_bike"?'],
    [{ same_state_as: [{ tool: "swap_bike", arguments: { rental_id: "R1" } }] }, "bike_id"],
    [{ same_state_as: undefined }, "it applies only to same_state_as"],
    [{ initial_state: "data.json" }, "data.json: no such file"],
  ])("%j is refused at its line", async (changes, message) => {
    const { code, stderr } = await project(changes).tq("run", "scenarios", "--agent", "demo:naive");
    expect([code, stderr]).toEqual([2, expect.stringMatching(/larger-bike\.yaml:\d+:\d+: /)]);
    expect(stderr).toContain(message);
  });
});

test("a false expected_state shows what it found and cites the call, and may read initial", async () => {
  const expected_state = ["state.rentals.R2 == initial.rentals.R2", "state.bikes.B3.free != initial.bikes.B3.free"];
  const run = await project({ same_state_as: undefined, ignore_state: undefined, expected_state }).run(
    await making(cancel, swap),
  );
  expect(checkIn(run, "expected_state")).toMatchObject({
    evidence_refs: ["call:1"],
    reason: expect.stringMatching(
      /^state.rentals.R2 == initial.rentals.R2 is false: rentals.R2.status is "cancelled", not "booked".*, since call 1$/,
    ),
  });
});

test("it shows what it found inside a let, too", async () => {
  const expected_state = ["let $rental = state.rentals.R2 in $rental.days > `0` && $rental.status == 'booked'"];
  const run = await project({ expected_state }).run(await making(cancel, swap));
  expect(checkIn(run, "expected_state").reason).toContain('is false: it found "cancelled", since call 1');
});

describe("large starting data", () => {
  const state = parse(bikeHire()["contracts/state.yaml"]);
  for (let n = 10; n < 2000; n++) state.bikes[`B${n}`] = { size: "small", cents_a_day: n, free: false };
  // It takes an error for a refusal, and tries a second way that undoes the first.
  const hasty = agentAt(async ({ sandbox_url }) => {
    if ((await call(sandbox_url, ...swap)) !== 200) await call(sandbox_url, ...cancel);
    return "Is there anything else?";
  });

  test("is pointed at by a regression, which runs the same handlers", async () => {
    const faults = [{ tool: "swap_bike", fault: "error", calls: [1] }];
    const { cwd, tq, run } = project(
      { initial_state: "big.json", faults },
      { "scenarios/big.json": JSON.stringify(state) },
    );
    const agent = ["--agent", (await hasty).url, "--settle-ms", 0];
    const [{ trace_id }] = (await run(await hasty)).attempts;
    const found = (await tq("shrink", trace_id, ...agent, "--out", "found", "--json")).json();
    const { scenario_file } = found;
    const text = readFileSync(join(cwd, scenario_file), "utf8");
    expect(text.split("\n").length).toBeLessThan(100);
    expect(JSON.parse(readFileSync(join(cwd, "found", parse(text).initial_state), "utf8"))).toEqual(state);
    expect(text).toContain("../contracts/hire.mjs#swap_bike");
    expect(checkIn((await tq("run", scenario_file, ...agent, "--json")).json(), "same_state").status).toBe("FAIL");
  });

  test("is stored once, and survives export, merge and prune", async () => {
    const { cwd, tq, run } = project({ initial_state: state });
    const { attempts, run_id } = await run(await making(swap), "--db", "a.db", "--shard", "1/1", "--seed", "s");
    expect((await tq("merge", "a.db")).code).toBe(0);
    await tq("prune", "--keep", 5);
    const { trace_id } = attempts[0];
    expect((await tq("export", trace_id)).json().setup.initial_state).toEqual(state);
    expect(statusesOf((await tq("grade", run_id, "--db", "a.db", "--json")).json())).toEqual(["PASS"]);
    await tq("export", trace_id, "--format", "scenario", "--out", "kept/one.yaml");
    await tq("export", trace_id, "--format", "scenario", "--out", "kept/two.yaml");
    expect(readdirSync(join(cwd, "kept/data"))).toHaveLength(1);
    expect(
      statusesOf((await tq("run", "kept/one.yaml", "--agent", (await making(swap)).url, "--json")).json()),
    ).toEqual(["PASS"]);
    rmSync(join(cwd, "kept/two.yaml"));
    expect((await tq("check", "kept")).code).toBe(0);
  });
});

describe("an agent on the real memory server of MCP", () => {
  const SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
  const ann = { name: "Ann", entityType: "person", observations: [] };
  const remember = ["create_entities", { entities: [{ ...ann, name: "Bo" }] }];
  const forget = ["delete_entities", { entityNames: ["Ann"] }];

  async function onMemory(changes = {}) {
    const cwd = folder({
      "scenarios/start.jsonl": JSON.stringify({ type: "entity", ...ann }),
      "scenarios/dump.cjs": `const lines = require("fs").readFileSync("../memory.jsonl", "utf8").split("\\n").filter(Boolean);
        console.log(JSON.stringify({ names: lines.map((line) => JSON.parse(line).name) }));`,
      "scenarios/s.yaml": {
        test_id: "remember",
        user_input: "Remember Bo.",
        before: "cp start.jsonl ../memory.jsonl && echo before >> ../log",
        after: "rm ../memory.jsonl; echo after >> ../log",
        state_from: "node dump.cjs",
        expected_state: ["state.names == [initial.names, 'Bo'][]"],
        ...changes,
      },
    });
    const tq = (...args) => toolquake(args, { cwd });
    const command = `env MEMORY_FILE_PATH=${join(cwd, "memory.jsonl")} node ${SERVER}`;
    await tq("import", "--command", command, "--out", "contracts", "--upstream");
    const run = async (agent, ...flags) =>
      (await tq("run", "scenarios", "--agent", agent.url, "--settle-ms", 0, "--json", ...flags)).json();
    return { cwd, tq, run, log: () => readFileSync(join(cwd, "log"), "utf8").trim().split("\n") };
  }

  test("starts clean each time, never beside another attempt, and is graded on the real state", async () => {
    const { cwd, tq, run, log } = await onMemory();
    expect(statusesOf(await run(await making(remember), "--repeat", 3, "--concurrency", 3))).toEqual([
      "PASS",
      "PASS",
      "PASS",
    ]);
    expect(log().join()).toBe("before,after,before,after,before,after");

    const careless = await making(remember, forget);
    const failed = await run(careless);
    expect(checkIn(failed, "expected_state").reason).toContain('names[0] is missing, and should be "Ann"');
    const { trace_id } = failed.attempts[0];
    expect((await tq("export", trace_id)).stdout).not.toContain("dump.cjs");
    expect((await tq("replay", trace_id)).stdout).toContain("IDENTICAL");
    expect((await tq("replay", trace_id, "--agent", careless.url)).stdout).toContain("expected_state");
    expect([log().length, existsSync(join(cwd, "memory.jsonl"))]).toEqual([8, false]);
  });

  test.each([
    ["FAIL", {}],
    ["INCONCLUSIVE", { state_from: undefined }],
  ])("a write where nothing may change is %s", async (status, changes) => {
    const { run } = await onMemory({ same_state_as: [], expected_state: [], ...changes });
    expect(checkIn(await run(await making(remember)), "same_state").status).toBe(status);
  });

  test.each([
    [{ before: "echo no database >&2; exit 4" }, "BLOCKED", `"before" failed (exit code 4: no database)`],
    [{ state_from: "echo '[1]'" }, "BLOCKED", "must print one JSON object"],
    [{ after: "echo after >> ../log; exit 1" }, "EVAL_ERROR", `"after" failed`],
  ])("with %j it is %s, and after still runs", async (changes, status, reason) => {
    const { run, log } = await onMemory(changes);
    expect((await run(await making(remember))).attempts).toMatchObject([
      { status, reason: expect.stringContaining(reason) },
    ]);
    expect(log().at(-1)).toBe("after");
  });
});

test("the manual's example of commands works as printed", async () => {
  const cwd = folder({ "s.yaml": blocksIn("end-state.md", "yaml")[1] });
  const run = async (command) =>
    statusesOf(
      (await toolquake(["run", "s.yaml", "--agent-cmd", command, "--settle-ms", 0, "--json"], { cwd })).json(),
    );
  expect([await run("touch notes/a && echo Saved."), await run("echo Saved.")]).toEqual([["PASS"], ["FAIL"]]);
  expect(existsSync(join(cwd, "notes"))).toBe(false);
});
