import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cashier, providerAt } from "../model-api/support.js";
import { agentAt, CHECKOUT, pay, project, statusesOf, until } from "../runner/support.js";
import { folder, start, toolquake } from "../support/cli.js";
import { sdkAgent } from "../support/sdk-agent.js";
import { serve } from "../support/serve.js";

const FAST = ["--time-scale", "0", "--settle-ms", "0", "--timeout-s", "1"];
const essentials = ({ findings }) => findings.map(({ check_id, status, faults }) => [check_id, status, faults]);

test("a search that is killed carries on, and repeats no attempt that had ended", async () => {
  let stall = true;
  const agent = await agentAt((request, _, count) => (stall && count === 6 ? new Promise(() => {}) : pay(request)));
  const { cwd, tq } = project({ faults: [] });
  const command = ["explore", "s.yaml", "--agent", agent.url, "--json", "--time-scale", "0", "--settle-ms", "0"];
  const running = start([...command, "--budget", "7"], { cwd });
  await until(() => agent.requests.length === 6);
  running.child.kill("SIGKILL");
  const [, id] = /--resume (\w+)/.exec((await running.done).stderr);

  stall = false;
  const resumed = (await tq(...command, "--resume", id)).json();
  expect([resumed.attempts, agent.requests.length, resumed.search_id]).toEqual([7, 8, expect.stringMatching(`^${id}`)]);
  expect(resumed.findings[0]).toMatchObject({ check_id: "duplicate_effect", status: "proved", found_at: 2 });
  expect((await tq("show", resumed.findings[0].trace_id)).stdout).toContain("took effect");
  expect(essentials((await tq(...command, "--budget", "7")).json())).toEqual(essentials(resumed));

  expect((await tq(...command, "--resume", "ffff")).stderr).toMatch(new RegExp(`no search "ffff".*${id}`));
  expect((await tq(...command, "--resume", id, "--seed", "x")).stderr).toContain("had the seed");
  expect((await tq("explore", "s.yaml", "--agent", "demo:naive", "--resume", id)).stderr).toContain("was of the agent");
  writeFileSync(join(cwd, "s.yaml"), JSON.stringify({ ...CHECKOUT, user_input: "Pay." }));
  expect(await tq(...command, "--resume", id)).toMatchObject({ code: 2, stderr: expect.stringContaining("changed") });
  expect((await tq("prune", "--keep", "0")).stdout).toContain("and 2 searches");
});

test("a dry run makes only the control, prices the plan, and can be carried on", async () => {
  const provider = await providerAt(cashier);
  const { tq } = project({ faults: [] });
  const command = [
    "explore",
    "s.yaml",
    "--agent",
    "model:m",
    "--model-upstream",
    provider.url,
    "--budget",
    "2",
    ...FAST,
  ];
  const dry = await tq(...command, "--dry-run", "--json");
  const { forecast, search_id, attempts } = dry.json();
  expect([dry.code, attempts, provider.requests.length]).toEqual([0, 1, 2]);
  expect(forecast).toMatchObject({ attempts: 1, tokens: expect.any(Number) });
  expect(forecast.plans.map(({ faults: [{ tool, fault }] }) => `${tool} ${fault}`)).toContain("model_api cut_stream");
  expect((await tq(...command, "--dry-run")).stdout).toMatch(/a lost reply[\s\S]*At most 1 more attempt.*tokens/);

  // The reply that asks for the charge comes from the control, and the two after the fault from the model.
  const [asked, resumed] = [provider.requests.length, (await tq(...command, "--resume", search_id, "--json")).json()];
  expect([provider.requests.length - asked, resumed.model_requests]).toEqual([2, { reused: 1, live: 4 }]);
  expect((await tq("replay", resumed.findings[0].trace_id, "--agent", "model:m")).stdout).toContain("No divergence");
  expect((await tq(...command, "--live-model", "--json")).json().model_requests).toEqual({ reused: 0, live: 5 });
});

test("explore finds an agent that starts its turn again after a model error", async () => {
  const [provider, agent] = [await providerAt(cashier), await agentAt(sdkAgent({ restarts: true }))];
  const { tq } = project({ faults: [] });
  const flags = ["--agent", agent.url, "--model-upstream", provider.url, "--json"];
  const { findings } = (
    await tq("explore", "s.yaml", ...flags, "--budget", "30", "--concurrency", "4", ...FAST)
  ).json();
  const found = findings.find(({ faults }) => faults[0].tool === "model_api" && faults.length === 1);
  expect(found).toMatchObject({ check_id: "duplicate_effect", status: "proved", faults: [{ call: 2 }] });
  expect(new Set(statusesOf((await tq("run", found.scenario_file, ...flags)).json()))).toEqual(new Set(["FAIL"]));
});

test("a running sandbox's own profile stays out of a search", async () => {
  const files = { "p.yaml": CHECKOUT.faults };
  const box = await serve({ files, args: ["--contracts", CHECKOUT.contracts, "--profile", "p.yaml"] });
  const { tq, run } = project({ faults: [] });
  const flags = ["--agent", (await agentAt((request) => pay(request))).url, "--sandbox", box.controlUrl];
  const [{ trace_id, status }] = (await run(...flags)).json().attempts;
  const shrink = ["shrink", trace_id, ...flags, "--settle-ms", "0"];
  expect([status, (await tq(...shrink, "--dry-run")).stdout]).toEqual([
    "FAIL",
    expect.stringContaining("would shrink 1 fault"),
  ]);
  const shrunk = (await tq(...shrink, "--concurrency", "4", "--json")).json();
  expect(shrunk).toMatchObject({ status: "proved", faults: [{ fault: "connection_reset" }], control: { failed: 0 } });
});

test("a folder is explored without its regressions, and a scenario's repeat is the least", async () => {
  const scenario = (test_id, more) => ({ ...CHECKOUT, test_id, ...more });
  const cwd = folder({ "scenarios/a.yaml": scenario("a"), "scenarios/b.yml": scenario("b", { repeat: 3 }) });
  const tq = (...args) => toolquake([...args, "--agent", "demo:naive", "--json"], { cwd });
  const repeats = async (...flags) => (await tq("run", "scenarios", ...flags)).json();
  expect((await repeats()).attempts.map((attempt) => attempt.scenario).join("")).toBe("abbb");
  expect(await repeats("--repeat", "2")).toMatchObject({ planned: 5, pass_k: { k: 2, tasks: 2 } });
  for (const _ of ["finds", "passes over what it wrote"]) {
    const { scenarios, findings } = (await tq("explore", "scenarios", "--budget", "12", ...FAST)).json();
    const duplicates = findings.filter(({ check_id }) => check_id === "duplicate_effect");
    expect([scenarios.map((each) => each.scenario), duplicates.length]).toEqual([["a", "b"], 1]);
    expect(readFileSync(join(cwd, duplicates[0].scenario_file), "utf8")).toMatch(/^repeat: \d+$/m);
  }
});

test("an agent that never calls the sandbox is not passed in silence", async () => {
  const { tq } = project({ expected_state: [] });
  const explore = (agent) => tq("explore", "s.yaml", "--agent", agent.url, "--settle-ms", "0", "--budget", "2");
  expect((await explore(await agentAt(() => "Hello."))).stdout).toContain("The agent made no call in");
  expect((await explore(await agentAt((request) => pay(request)))).stdout).not.toContain("made no call");
});
