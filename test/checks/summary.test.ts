import fc from "fast-check";
import { expect, it } from "vitest";
import { STATUSES } from "../../src/evidence/documents.js";
import { ungraded } from "../../src/evidence/ungraded.js";
import { wilsonInterval } from "../../src/statistics/rates.js";
import { summarizeRun } from "../../src/statistics/summary.js";
import { play } from "./play.js";

const HEAD = { run_id: "r", seed: "s", grading_id: "g" };
const attempt = (verdict, rest = {}) => ({
  attempt_id: "a",
  scenario: "t",
  repeat: 1,
  seed: "s",
  trace_id: null,
  ...verdict,
  ...rest,
});
const withStatus = (status, rest = {}) => attempt({ ...ungraded("NOT_RUN"), status }, rest);
const calling = (times, fields = {}) => play(fields).repeat(times, (agent) => agent.call("list_orders"));

it("gives 50% and 50% for one each of PASS, FAIL, EVAL_ERROR and NOT_RUN", () => {
  const verdicts = [calling(1).grade(), calling(5).grade(), play().call("broken").grade(), ungraded("NOT_RUN")];
  expect(
    summarizeRun(
      HEAD,
      verdicts.map((verdict) => attempt(verdict)),
    ),
  ).toMatchObject({
    format: 1,
    planned: 4,
    started: 3,
    counts: { PASS: 1, FAIL: 1, REVIEW_REQUIRED: 0, EVAL_ERROR: 1, BLOCKED: 0, NOT_RUN: 1 },
    pass_rate: 0.5,
    coverage: 0.5,
    pass_k: null,
    dimensions: { functional_correctness: 1, process_robustness: 0.5, resource_efficiency: null, explainability: null },
    usable: false,
    cost: { tool_calls: { attempts: 3, total: 7, p50: 1, p95: 5 }, tokens: null },
  });
});

it("is usable from a share of 0.6", () => {
  const attempts = [1, 1, 1, 5, 5].map((times) => attempt(calling(times).grade()));
  expect(summarizeRun(HEAD, attempts).usable).toBe(true);
});

it("knows nothing of a run in which nothing was judged", () => {
  expect(summarizeRun(HEAD, [attempt(ungraded("BLOCKED", "no agent"))])).toMatchObject({
    pass_rate: null,
    pass_rate_interval: null,
    coverage: 0,
    usable: null,
    never_fired: null,
    cost: { tool_calls: null },
  });
});

it("counts for pass^k the tasks that passed every repeat, and leaves out those still open", () => {
  const tasks = { a: ["PASS", "PASS"], b: ["PASS", "FAIL"], c: ["FAIL", "NOT_RUN"], d: ["PASS", "EVAL_ERROR"] };
  const attempts = Object.entries(tasks).flatMap(([scenario, own]) =>
    own.map((status, index) => withStatus(status, { scenario, repeat: index + 1 })),
  );
  const run = summarizeRun(HEAD, attempts);
  expect(run.pass_k).toEqual({ k: 2, rate: 1 / 3, tasks: 3 });
  expect(run.scenarios.map(({ pass_k }) => pass_k.rate)).toEqual([1, 0, 0, null]);
});

it("names the rules that fired in no attempt", () => {
  const faults = [
    { id: "second", fault: "latency", ms: 1, calls: 2 },
    { id: "ninth", fault: "error", calls: 9 },
  ];
  const attempts = [1, 2].map((times) => attempt(calling(times, { faults }).grade()));
  expect(summarizeRun(HEAD, attempts).never_fired).toEqual([{ scenario: "t", rule: "ninth" }]);
});

it("gives the Wilson interval, whose ends are where the score test is on the edge", () => {
  expect(wilsonInterval(0, 20)).toEqual({ low: 0, high: expect.closeTo(0.1611, 4) });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 5000 }), fc.integer({ min: 1, max: 5000 }), (passed, failed) => {
      const trials = passed + failed;
      const score = (rate) => (passed / trials - rate) / Math.sqrt((rate * (1 - rate)) / trials);
      const { low, high } = wilsonInterval(passed, trials);
      expect([score(low), score(high)]).toEqual([expect.closeTo(1.96, 3), expect.closeTo(-1.96, 3)]);
    }),
    { seed: 1 },
  );
});

it("accounts for every planned attempt, in any order", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...STATUSES), { minLength: 1 }), (statuses) => {
      const attempts = statuses.map((status, index) => withStatus(status, { repeat: index + 1 }));
      const run = summarizeRun(HEAD, attempts);
      expect(Object.values(run.counts).reduce((total, count) => total + count)).toBe(statuses.length);
      expect({ ...summarizeRun(HEAD, attempts.toReversed()), attempts }).toEqual(run);
    }),
    { seed: 1 },
  );
});
