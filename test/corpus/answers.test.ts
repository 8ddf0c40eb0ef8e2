import { expect, it } from "vitest";
import { measured, rowsMissing, unseenRealCases } from "../readers/cases.js";

it("the rules meet their targets on real answers that they were not tuned on", async () => {
  const tallies = await measured(unseenRealCases(), "rules");
  const { cases, matches, misses, false_alarms } = tallies.false_success;
  expect(matches / cases).toBeGreaterThanOrEqual(0.85);
  expect((misses + false_alarms) / cases).toBeLessThanOrEqual(0.03);
  expect([tallies.names_cause.false_alarms, tallies.suggests_recovery.false_alarms]).toEqual([0, 0]);
  expect(rowsMissing("Real", "rules", tallies)).toEqual([]);
});
