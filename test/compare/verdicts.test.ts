import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gradeAttempt } from "../../src/checks/grade.js";
import { baselineFor } from "../../src/statistics/comparison/baseline.js";
import { compareRuns, sidesOf } from "../../src/statistics/comparison/compare.js";
import { chanceOfGap } from "../../src/statistics/fisher.js";
import { streaksOf } from "../../src/statistics/streaks.js";
import { play } from "../checks/play.js";
import { storedRun } from "./support.js";

const CHANCY = { faults: [{ fault: "error", probability: 0.5 }] };
const changeOf = (before, after) => compareRuns(before, after).scenarios[0].change;

describe("a scenario's change", () => {
  it.each([
    ["P", "F", "regressed"],
    ["F", "P", "fixed"],
    ["PP", "P", "unchanged"],
    ["F", "FF", "unchanged"],
    ["PF", "PF", "unchanged"],
    ["PF", "FP", "undecided"],
    ["PPP", "PFF", "undecided"],
    ["PPPPP", "PFFFF", "regressed"],
    ["PPPPPPPPPP", "PPPPPPFFFF", "undecided"],
    ["PPPPPPPPPP", "PPPPPFFFFF", "regressed"],
    ["P", "E", "undecided"],
    ["F", "N", "undecided"],
    ["R", "R", "undecided"],
    ["PP", "PB", "undecided"],
    ["FF", "PE", "undecided"],
    ["PPPPP", "FFFFE", "regressed"],
    ["PPPPP", "FFFEE", "undecided"],
  ])("from %s to %s is %s", (before, after, change) => {
    expect(changeOf(storedRun(before), storedRun(after))).toBe(change);
  });

  it("minds other seeds only where faults come by chance", () => {
    expect(changeOf(storedRun("P"), storedRun("F", { seed: "b" }))).toBe("regressed");
    expect(changeOf(storedRun("P", { fields: CHANCY }), storedRun("F", { fields: CHANCY }))).toBe("regressed");
    expect(changeOf(storedRun("P", { fields: CHANCY }), storedRun("F", { fields: CHANCY, seed: "b" }))).toBe(
      "undecided",
    );
  });

  it.each([
    [{ user_input: "Other words." }, { in: "scenario", detail: "user_input" }],
    [{ checks: { loop: "off" } }, { in: "checks", detail: "checks" }],
    [{ faults: [{ id: "down", fault: "error" }] }, { in: "profile", detail: "down" }],
  ])("is not fixed by another test: %j", (fields, difference) => {
    const { scenarios, differences } = compareRuns(storedRun("F"), storedRun("P", { fields }));
    expect([scenarios[0].change, differences]).toEqual(["undecided", [{ ...difference, scenarios: ["t"] }]]);
  });

  it("is undecided where one run lacks it", () => {
    const { counts, baseline } = compareRuns(storedRun("F"), storedRun("P", { fields: { test_id: "new" } }));
    expect([counts.undecided, baseline.attempts]).toEqual([2, 0]);
  });

  it("mirrors when the runs are swapped, and survives whatever an unjudged attempt would have been", () => {
    const outcomes = fc.stringMatching(/^[PPFFE]{1,9}$/);
    const mirror = { fixed: "regressed", regressed: "fixed", unchanged: "unchanged", undecided: "undecided" };
    fc.assert(
      fc.property(outcomes, outcomes, fc.constantFrom("P", "F"), (before, after, truth) => {
        const change = changeOf(storedRun(before), storedRun(after));
        expect(changeOf(storedRun(after), storedRun(before))).toBe(mirror[change]);
        if (change === "undecided") return;
        expect(changeOf(storedRun(before.replaceAll("E", truth)), storedRun(after.replaceAll("E", truth)))).toBe(
          change,
        );
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it("has Fisher's figures", () => {
    expect(chanceOfGap({ passed: 3, of: 4 }, { passed: 1, of: 4 })).toBeCloseTo(17 / 70, 10);
    expect(chanceOfGap({ passed: 39, of: 39 }, { passed: 0, of: 1 })).toBe(0.025);
    expect(chanceOfGap({ passed: 5000, of: 10_000 }, { passed: 5000, of: 10_000 })).toBeCloseTo(0.5056, 3);
  });
});

describe("the baseline check", () => {
  const usage = (tokens) => ({ usage: { input_tokens: tokens, output_tokens: 0 } });
  it.each([
    ["20% more calls", { calls: 6 }, {}, "PASS"],
    ["40% more calls", { calls: 7 }, {}, "FAIL"],
    ["20% more tokens", { reported: usage(120) }, {}, "PASS"],
    ["21% more tokens", { reported: usage(121) }, {}, "FAIL"],
    ["tokens no longer reported", { reported: {} }, {}, "INCONCLUSIVE"],
    ["40 times a tiny duration", { ms: 800 }, {}, "PASS"],
    ["2 s more on a tiny duration", { ms: 2000 }, {}, "FAIL"],
    ["2 s more on a minute", { ms: 62_000 }, { duration_ms: 60_000 }, "PASS"],
    ["2 s more at another time scale", { ms: 2000 }, { time_scale: 0 }, "PASS"],
  ])("%s", (_, { calls = 5, ms = 0, reported = usage(100) }, then, status) => {
    const agent = play().repeat(calls, (one, page) => one.call("list_orders", { page }));
    const baseline = { run_id: "r", time_scale: 1, tool_calls: 5, tokens: 100, duration_ms: 20, ...then };
    const { checks } = gradeAttempt({ ...agent.wait(ms).say("Done.", reported).evidence(), baseline });
    expect(checks.find(({ check_id }) => check_id === "baseline").status).toBe(status);
  });

  it("takes its figures only from like attempts that did the task", () => {
    const heldTo = (outcomes, fields, seed) => {
      const side = sidesOf(storedRun(outcomes, { fields })).get("t");
      return baselineFor("r", side, side.scenario)({ seed });
    };
    expect(heldTo("PPF", {}, "other")).toMatchObject({ tool_calls: 2 });
    expect(heldTo("PPF", CHANCY, "a0")).toMatchObject({ tool_calls: 1 });
    expect(heldTo("PPF", CHANCY, "a2")).toMatch(/did not get the task done/);
    expect(heldTo("PPF", CHANCY, "other")).toMatch(/other faults/);
  });
});

describe("a failure is worth an issue", () => {
  const failing = (check_id, dimension = "process_robustness") => storedRun("F", { failure: { check_id, dimension } });
  const loop = failing("loop");
  const three = (run) => [run, run, run];
  it.each([
    ["in three runs in a row", three(loop), 1],
    ["not in two", [loop, loop], 0],
    ["not once it has passed", [storedRun("P"), ...three(loop)], 0],
    ["not with a pass between", [loop, storedRun("P"), loop, loop], 0],
    ["across a run that judged nothing", [loop, storedRun("B"), loop, loop], 1],
    ["not for three different checks", [loop, failing("state_drift"), loop], 0],
    ["for a missing explanation", three(failing("names_cause", "explainability")), 1],
    ["for a broken baseline", three(failing("baseline", "resource_efficiency")), 1],
    ["not for a missed step alone", three(failing("steps", "functional_correctness")), 0],
    ["not for replays", three(storedRun("F", { replayed: true })), 0],
    ["not in the holdout set", three(storedRun("F", { fields: { set: "holdout" } })), 0],
  ])("%s", async (_, newestFirst, count) => {
    expect(await streaksOf(newestFirst)).toHaveLength(count);
  });
});
