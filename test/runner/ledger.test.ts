import { expect, test } from "vitest";
import { start } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { agentAt, CHECKOUT, call, pay, project, statusesOf, until } from "./support.js";

test.each(["SIGINT", "SIGKILL"])("after %s, a run of 4 has a pass rate and a coverage of one half", async (signal) => {
  let stuck = false;
  const agent = await agentAt(async (request, _, nth) => {
    if (nth < 3) return pay(request, nth === 1 ? "key" : undefined);
    await call(request.sandbox_url, "get_order", { order_id: "A-1001" });
    stuck = true;
    return new Promise(() => {});
  });
  const { cwd, tq, show } = project();
  const running = start(["run", "s.yaml", "--agent", agent.url, "--repeat", "4"], { cwd });
  await until(() => stuck);
  running.child.kill(signal);
  const { code, stderr } = await running.done;
  expect(code).toBe(signal === "SIGINT" ? 1 : null);

  const run = (await tq("grade", /run (\w+):/.exec(stderr)[1], "--json")).json();
  expect(statusesOf(run)).toEqual(["PASS", "FAIL", "EVAL_ERROR", "NOT_RUN"]);
  expect(run).toMatchObject({ planned: 4, started: 3, pass_rate: 0.5, coverage: 0.5 });
  expect((await show(run.attempts[2].trace_id)).calls).toHaveLength(1);
  const [ended, cut] = await Promise.all([0, 2].map((index) => tq("show", run.attempts[index].trace_id)));
  expect([ended, cut].map(({ stdout }) => stdout.includes("has not ended"))).toEqual([false, signal === "SIGKILL"]);
});

test("grade needs no agent, keeps each grading, and prune takes a run whole or not at all", async () => {
  const agent = await agentAt((request) => pay(request, "key"));
  const stricter = { ...CHECKOUT, evaluation_rules: [{ explainability: "output contains receipt" }] };
  const { tq, run, show } = project({}, { "new.yaml": stricter });
  const first = (await run("--agent", agent.url, "--repeat", "2")).json();
  await agent.stop();
  expect((await tq("grade", first.run_id, "--json")).json().attempts).toEqual(first.attempts);

  const changed = await tq("grade", first.run_id, "--scenarios", "new.yaml", "--json");
  expect([changed.code, ...statusesOf(changed.json())]).toEqual([1, "FAIL", "FAIL"]);
  expect(changed.json().gradings).toHaveLength(3);
  expect(statusesOf(await show(first.grading_id))).toEqual(["PASS", "PASS"]);

  expect((await tq("prune", "--keep", "1", "--json")).json()).toMatchObject({ traces: 0, runs: 0 });
  expect((await tq("prune", "--keep", "0", "--json")).json()).toMatchObject({ traces: 2, runs: 1 });
});

test("a seed gives the same verdicts at any concurrency, and each attempt is fresh", async () => {
  const agent = await agentAt((request) => pay(request));
  const { run } = project({ faults: [{ ...CHECKOUT.faults[0], probability: 0.5 }] });
  const at = async (concurrency) =>
    statusesOf((await run("--agent", agent.url, "--repeat", "12", "--seed", "7", "--concurrency", concurrency)).json());
  const [alone, together] = await Promise.all([at("1"), at("6")]);
  expect(together).toEqual(alone);
  expect(new Set(alone)).toEqual(new Set(["PASS", "FAIL"]));
  expect(new Set(agent.requests.map(({ session_id }) => session_id)).size).toBe(24);
});

test("on a running sandbox: a fixed tool URL needs --bind, and a missing tool blocks", async () => {
  const sandbox = await serve({ args: ["--contracts", CHECKOUT.contracts] });
  const agent = await agentAt(() => pay({ sandbox_url: sandbox.url }, "key"));
  const flags = ["--agent", agent.url, "--sandbox", sandbox.controlUrl];
  const { run, show } = project();

  const strayed = await run(...flags, "--repeat", "2");
  expect([strayed.code, ...statusesOf(strayed.json())]).toEqual([3, "EVAL_ERROR", "EVAL_ERROR"]);
  expect(strayed.stderr).toMatch(/calls went to another trace.*--bind/);

  const [bound] = (await run(...flags, "--bind", "*")).json().attempts;
  expect(bound.status).toBe("PASS");
  expect((await show(bound.trace_id)).calls).toHaveLength(2);

  const lacking = await project({ contracts: undefined, steps: [{ action: "ship_order" }] }).run(...flags);
  expect(lacking.json().attempts[0]).toMatchObject({
    status: "BLOCKED",
    reason: expect.stringContaining("ship_order"),
  });
});

test("a scenario's upstream is called, and the sandbox's refusal of its reply is never a FAIL", async () => {
  const upstream = await agentAt((_, response) => void response.end(Buffer.alloc(8 * 2 ** 20 + 1, "a")));
  const agent = await agentAt(async ({ sandbox_url }) => `Got ${await call(sandbox_url, "lookup", {})}`);
  const contract = { tool_name: "lookup", input_schema: { type: "object" }, upstream: upstream.url };
  const { run } = project({ contracts: "c.yaml", faults: [], expected_state: ["`false`"] }, { "c.yaml": contract });
  const done = await run("--agent", agent.url);
  expect([done.code, ...statusesOf(done.json()), upstream.requests.length]).toEqual([3, "EVAL_ERROR", 1]);
  expect(done.stderr).toContain("no tool writes");
});

test("an agent that keeps an old trace's URL, or drops the trace at concurrency 2, is told so", async () => {
  const stale = await agentAt(() => pay(stale.requests[0], "key"));
  const unlabelled = await agentAt(({ sandbox_url }) => pay({ sandbox_url: new URL(sandbox_url).origin }));
  const [kept, dropped] = await Promise.all([
    project().run("--agent", stale.url, "--repeat", "2"),
    project().run("--agent", unlabelled.url, "--repeat", "2", "--concurrency", "2"),
  ]);
  expect([kept, dropped].flatMap((done) => statusesOf(done.json()))).toEqual(["PASS", ...Array(3).fill("EVAL_ERROR")]);
  expect(kept.json().attempts[1].reason).toMatch(/trace_closed.*sandbox_url/);
  expect(dropped.json().attempts[0].reason).toMatch(/another trace.*--concurrency 1/);
});
