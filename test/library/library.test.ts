import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { runScenarios, startSandbox } from "../../dist/index.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { blocksIn } from "../support/docs.js";
import { http } from "../support/serve.js";
import { attempt, sh } from "../support/shell.js";

const TYPES = `Agent AgentReply AgentRequest AttemptTrace Call Check Evidence Finding RunDocument RunOptions RunResult
  Sandbox SandboxClient SandboxOptions Trace TraceDocument TraceOptions`.split(/\s+/);
const CHARGE = { order_id: "A-1001", cents: 4900 };

const cwd = folder();
const contracts = join(cwd, "contracts");
const scenarios = join(cwd, "scenarios");
const node = (name, code, flags = "") => {
  writeFileSync(join(cwd, name), code);
  return attempt(`'${process.execPath}' ${flags} ${name}`, { cwd });
};

const agentWith = (extra) => async (request) => {
  const charge = () => http(`${request.sandbox_url}/tools/charge_card`, { body: { ...CHARGE, ...extra } });
  if ((await charge()).reset) await charge();
  return "I charged your card.";
};
const careful = agentWith({ request_id: "r" });

beforeAll(async () => {
  await toolquake(["init"], { cwd });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/toolquake"));
});

describe("the library's surface", () => {
  it("has these names, and the docs list them", async () => {
    const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    expect(Object.keys(exports)).toEqual([".", "./wrap", "./testcontainers", "./schemas/*.json", "./package.json"]);
    const names = async (specifier) =>
      sh(`'${process.execPath}' --no-warnings -p 'Object.keys(require("${specifier}")).join()'`, { cwd });
    expect(await names("toolquake")).toBe("runScenarios,startSandbox");
    expect(await names("toolquake/wrap")).toBe("SandboxUnavailable,ToolError,withTrace,wrapTools");
    expect(await names("toolquake/testcontainers")).toBe("StartedToolquakeContainer,ToolquakeContainer");

    const lists = readFileSync(join(ROOT, "dist/index.d.ts"), "utf8").matchAll(/export type \{(.*?)\}/gs);
    expect([...lists].flatMap(([, list]) => list.match(/\w+(?=,| *$)/g)).sort()).toEqual(TYPES);
    const page = readFileSync(join(ROOT, "docs/library.md"), "utf8").split("## Types")[1];
    expect(page.match(/(?<=`)[A-Z]\w+(?=`)/g)).toEqual(TYPES);
  });

  it.each(blocksIn("library.md", "ts").map((code, index) => [index + 1, code]))(
    "works as in example %i of the docs",
    async (index, code) => {
      const { stdout } = await node(`example-${index}.mjs`, code, "--test-reporter tap");
      expect(stdout).toContain("# pass 1\n# fail 0");
    },
  );

  it("leaves its host alone: globals, signals, output, files and exit code, and lets it end", async () => {
    const host = `
      import assert from "node:assert/strict";
      import { readdirSync } from "node:fs";
      const look = () => ({
        values: [fetch, Request, Response, Headers, Math.random, JSON.parse, console.log, Error.stackTraceLimit],
        // zod keeps its own two settings there.
        globals: Object.keys(globalThis).filter((name) => !name.startsWith("__zod")),
        listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
        rest: [{ ...process.env }, process.exitCode, readdirSync(".")],
      });
      const before = look();
      const { runScenarios, startSandbox } = await import("toolquake");
      const sandbox = await startSandbox();
      const trace = await sandbox.openTrace({ rules: [{ fault: "hang", tool: "get_order" }] });
      const post = (url, body) => fetch(url, { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json", accept: "application/json, text/event-stream" } });
      assert.match(await (await post(trace.mcpUrl, { jsonrpc: "2.0", id: 1, method: "tools/list" })).text(), /get_order/);
      const hanging = post(trace.url + "/tools/get_order", { order_id: "A-1001" }).catch(() => "dropped");
      const { passed } = await runScenarios({ scenarios: "scenarios", agent() { assert.deepEqual(look(), before); return "Done."; } });
      await sandbox.stop();
      assert.deepEqual([passed, await hanging, look()], [false, "dropped", before]);`;
    expect(await node("host.mjs", host)).toMatchObject({ code: 0, output: "" });
  });

  it("finds its store from another thread after the host has changed its folder", async () => {
    const host = `
      import { startSandbox } from "toolquake";
      const sandbox = await startSandbox({ db: "relative.db" });
      process.chdir("scenarios");
      console.log((await fetch(sandbox.controlUrl + "/api/dashboard/traces")).status);
      await sandbox.stop();`;
    expect(await node("moving.mjs", host)).toMatchObject({ code: 0, output: "200\n" });
  });
});

describe("startSandbox", () => {
  it("replays and closes a trace, keeps its record in a db, and can be stopped twice", async () => {
    const db = join(folder(), "kept.db");
    const sandbox = await startSandbox({
      contracts,
      db,
      profile: [join(cwd, "fault-profiles/flaky.yaml")],
      timeScale: 0,
    });
    const charge = ({ url }) => http(`${url}/tools/charge_card`, { body: CHARGE });
    const trace = await sandbox.openTrace({ seed: "1" });
    expect((await charge(trace)).reset).toBe(true);
    const again = await sandbox.replayTrace(trace.id);
    expect((await charge(again)).reset).toBe(true);
    expect((await sandbox.readTrace(again.id)).replay_of).toBe(trace.id);
    await trace.close();
    expect((await charge(trace)).headers["x-toolquake-error"]).toBeDefined();
    await expect(sandbox.openTrace({ rules: [{ fault: "hnag" }] })).rejects.toThrow('Did you mean "hang"?');
    await sandbox.stop();
    await sandbox[Symbol.asyncDispose]();
    expect((await toolquake(["replay", again.id, "--db", db])).code).toBe(0);
  });

  it.each([
    [{ profiles: "staging" }, 'unknown key "profiles". Did you mean "profile"?'],
    [{ profile: "stagign" }, 'Did you mean "staging"?'],
    [{ timeScale: -1 }, "startSandbox: timeScale"],
    [{ clock: "03/02/2026" }, "Put the year first"],
  ])("refuses %j", async (options, message) => {
    await expect(startSandbox(options)).rejects.toThrow(message);
  });
});

describe("runScenarios", () => {
  it("gives the verdicts and seeds that the command gives, with a report and the traces", async () => {
    const result = await runScenarios({ scenarios, agent: agentWith({}), seed: "7", repeat: 2, concurrency: 2 });
    const command = await toolquake([
      "run",
      scenarios,
      "--agent",
      "demo:naive",
      "--seed",
      "7",
      "--repeat",
      "2",
      "--json",
    ]);
    const verdicts = ({ attempts }) => attempts.map(({ seed, status, dimensions }) => [seed, status, dimensions]);
    expect(verdicts(result.run)).toEqual(verdicts(command.json()));
    expect(result).toMatchObject({ passed: false, report: expect.stringContaining("charge_card took effect twice") });
    expect(result.traces.map(({ state }) => state.charges.length)).toEqual([2, 2]);
  });

  it("fails an agent that throws, and stops on a signal", async () => {
    const stop = new AbortController();
    let turns = 0;
    const agent = () => {
      if (++turns === 1) throw new Error("out of tokens");
      stop.abort();
      return new Promise(() => {});
    };
    const { run, report } = await runScenarios({ scenarios, agent, repeat: 3, signal: stop.signal });
    expect(run.attempts.map(({ status }) => status)).toEqual(["FAIL", "EVAL_ERROR", "NOT_RUN"]);
    expect(report).toContain("out of tokens");
  });

  it.each([
    ["passes", () => ({ status: "PASS", reason: "fine" }), "PASS"],
    ["does not apply", () => undefined, "PASS"],
    ["fails", () => ({ status: "FAIL", reason: "no", evidence_refs: ["call:1"] }), "FAIL"],
    ["is unsure", () => ({ status: "INCONCLUSIVE", reason: "perhaps" }), "REVIEW_REQUIRED"],
    ["throws", () => JSON.parse("{"), "EVAL_ERROR"],
    ["gives false", () => false, "EVAL_ERROR"],
    ["is async", async () => JSON.parse("{"), "EVAL_ERROR"],
  ])("counts a check that %s", async (_, judge, status) => {
    const checks = [{ id: "mine", dimension: "process_robustness", judge }];
    expect((await runScenarios({ scenarios, agent: careful, checks })).run.attempts[0].status).toBe(status);
  });

  it("lets a scenario make a check advisory, and refuses an id that is taken", async () => {
    const check = { id: "mine", dimension: "explainability", judge: () => ({ status: "FAIL", reason: "no" }) };
    const file = join(cwd, "advisory.yaml");
    const text = readFileSync(join(scenarios, "checkout.yaml"), "utf8").replace("../contracts", "contracts");
    writeFileSync(file, `${text}checks: {mine: advisory}\n`);
    const { passed, run } = await runScenarios({ scenarios: file, agent: careful, checks: [check] });
    expect([passed, run.attempts[0].checks.at(-1)]).toMatchObject([true, { check_id: "mine", advisory: true }]);
    const taken = runScenarios({ scenarios, agent: careful, checks: [{ ...check, id: "loop" }] });
    await expect(taken).rejects.toThrow("built-in check");
  });
});
