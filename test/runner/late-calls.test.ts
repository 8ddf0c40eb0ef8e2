import { setTimeout as sleep } from "node:timers/promises";
import pc from "picocolors";
import { expect, test } from "vitest";
import { attemptLines } from "../../src/report/failure.js";
import { LateCalls } from "../../src/runner/late-calls.js";
import { play } from "../checks/play.js";
import { serve } from "../support/serve.js";
import { agentAt, CHECKOUT, call, pay, project, statusesOf } from "./support.js";

// Far longer than these agents need, so that a busy machine changes nothing.
const PATIENT = ["--settle-ms", "2000"];
const whole = ({ sandbox_url }) => sandbox_url;

/** It charges and answers. In its first attempt it does one more thing 50 ms later. */
function agentThat(later, urlOf = whole) {
  return agentAt(async (request, _, nth) => {
    const sandbox_url = urlOf(request);
    const answer = await pay({ sandbox_url });
    if (nth === 1) void sleep(50).then(() => later({ sandbox_url }));
    return answer;
  });
}

test("a second charge 50 ms after the answer fails its attempt, now and when graded again", async () => {
  const agent = await agentThat(pay);
  const { run, tq } = project({ faults: [] });
  const done = await run("--agent", agent.url, "--repeat", "2", ...PATIENT);
  expect([done.code, ...statusesOf(done.json())]).toEqual([1, "FAIL", "PASS"]);
  expect(done.stderr).toContain("--settle-ms 2000");
  expect((await tq("grade", done.json().run_id, "--json")).json().attempts).toEqual(done.json().attempts);
});

test("a late read is recorded and does no harm", async () => {
  const agent = await agentThat(({ sandbox_url }) => call(sandbox_url, "get_order", { order_id: "A-1001" }));
  const { run, show } = project({ faults: [] });
  const [{ status, trace_id }] = (await run("--agent", agent.url, ...PATIENT)).json().attempts;
  expect([status, await show(trace_id)]).toMatchObject(["PASS", { closed: true, calls: [{}, { tool: "get_order" }] }]);
});

test("the same write after the answer is a duplicate, unless the scenario needs it, and a report marks it", async () => {
  const charge = (agent) => agent.call("charge_card", { order_id: "A-17" });
  const late = (fields) => charge(charge(play(fields)).say("I charged your card."));
  expect(late({ expected_state: "length(state.charges) == `2`" }).check("duplicate_effect").status).toBe("PASS");
  const agent = late({});
  const { trace, turns } = agent.evidence();
  const sources = { traceOf: async () => ({ ...trace, turns }), replayOf() {} };
  const lines = await attemptLines({ scenario: "t", ...agent.grade() }, sources, pc.createColors(false));
  expect(lines.join("\n")).toMatch(/FAIL.*duplicate_effect.*2 +charge_card +after the answer: took effect again/s);
});

/** Which of so many attempts wait, with no clock. `change` says how the nth differs from a quick and tidy one. */
async function waitsOf(attempts, change = () => ({}), settleMs = undefined) {
  const waited = [];
  let nth = 0;
  const lateCalls = new LateCalls(settleMs, async () => void waited.push(nth));
  while (++nth <= attempts) {
    const { scenario = "s", calls = [{ seq: 1 }], ...turn } = change(nth) ?? {};
    const turns = [{ answer: {}, ended_ms: 0, calls_at_end: 1, ...turn }];
    await lateCalls.wait({ scenario, turns, calls: async () => calls });
  }
  return waited;
}

const only = (at, change) => (nth) => (nth === at ? change : {});
const ALL = [1, 2, 3, 4, 5, 6, 7, 8];

test.each([
  ["a quick agent", undefined, [1, 2, 3, 4]],
  ["an agent that takes a second", () => ({ ended_ms: 1000 }), ALL],
  ["a new scenario", only(7, { scenario: "t" }), [1, 2, 3, 4, 7]],
  [
    "a lost reply",
    only(6, { calls: [{ seq: 1, took_effect: true, delivery: { layer: "transport" } }] }),
    [1, 2, 3, 4, 6],
  ],
  ["a late call", only(3, { calls: [{ seq: 2 }] }), ALL],
  ["an agent that crashes", () => ({ failure: {} }), []],
])("by default, these attempts wait with %s", async (_, change, waits) => {
  expect(await waitsOf(8, change)).toEqual(waits);
});

test("with --settle-ms every attempt waits, or none", async () => {
  expect([await waitsOf(8, undefined, 10), await waitsOf(8, undefined, 0)]).toEqual([ALL, []]);
});

test("under --bind a late call stays with its own attempt, and is copied from the sandbox", async () => {
  const sandbox = await serve({ args: ["--contracts", CHECKOUT.contracts] });
  const agent = await agentThat(pay, () => sandbox.url);
  const { run, show } = project({ faults: [] });
  const flags = ["--sandbox", sandbox.controlUrl, "--bind", "*", "--repeat", "2", ...PATIENT];
  const done = (await run("--agent", agent.url, ...flags)).json();
  expect(statusesOf(done)).toEqual(["FAIL", "PASS"]);
  expect((await show(done.attempts[0].trace_id)).calls).toHaveLength(2);
});
