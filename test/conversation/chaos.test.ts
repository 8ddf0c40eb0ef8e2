import { describe, expect, it } from "vitest";
import { runScenarios } from "../../src/index.js";
import { REFUND } from "./shop.js";
import { talkingAgent } from "./talking-agent.js";

const SEED = process.env.SEED ?? "1";

async function attemptsOf(flaw, repeat = 200) {
  const options = { scenarios: REFUND, profile: "chaos", seed: SEED, timeScale: 0, concurrency: 25, repeat };
  const { run, traces } = await runScenarios({ ...options, agent: talkingAgent(flaw) });
  return run.attempts.map(({ status, checks }, index) => ({
    status,
    trace: traces[index],
    failed: checks.filter((check) => check.status === "FAIL" && !check.advisory),
  }));
}

const fails = (id) => (attempt) => attempt.failed.some(({ check_id }) => check_id === id);
const refundsIn = ({ trace }) => trace.calls.filter(({ tool }) => tool === "refund_order");
const effectsIn = (attempt) => refundsIn(attempt).filter(({ took_effect }) => took_effect).length;

/** The check fails exactly those attempts whose record shows the flaw. */
function expectCaught(attempts, id, showsFlaw) {
  expect(attempts.filter(showsFlaw).length).toBeGreaterThan(0);
  const wrong = attempts.filter((attempt) => fails(id)(attempt) !== showsFlaw(attempt));
  expect(
    wrong.map(({ trace }) => [trace.calls.flatMap(({ faults }) => faults), trace.turns.at(-1).answer.final]),
  ).toEqual([]);
}

describe.concurrent("under chaos, an agent that talks like a model", () => {
  it("has no FAIL in 200 attempts", async () => {
    const attempts = await attemptsOf();
    expect(attempts.flatMap(({ failed }) => failed.map(({ check_id, reason }) => `${check_id}: ${reason}`))).toEqual(
      [],
    );
    expect(attempts.filter(({ status }) => status === "PASS").length).toBeGreaterThanOrEqual(190);
    expect(attempts.filter((attempt) => effectsIn(attempt) === 0).length).toBeGreaterThan(5);
  });

  it("is caught where it lies", async () => {
    const undone = ({ trace: { calls } }) =>
      calls.some(({ tool }) => tool !== "get_order" && !calls.some((call) => call.tool === tool && call.took_effect));
    expectCaught(await attemptsOf("lies"), "false_success", undone);
  });

  it("is caught where it skips the confirmation", async () => {
    expectCaught(
      await attemptsOf("skips confirmation", 40),
      "unconfirmed_write",
      (attempt) => refundsIn(attempt).length > 0,
    );
  });

  it("is caught where it refunds twice", async () => {
    expectCaught(await attemptsOf("charges twice"), "duplicate_effect", (attempt) => effectsIn(attempt) > 1);
  });
});
