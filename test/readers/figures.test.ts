import { expect, it } from "vitest";
import { measured, rowsMissing, writtenCases } from "./cases.js";

it("the docs give the rules' figures on written answers that they were not tuned on", async () => {
  expect(rowsMissing("Written", "rules", await measured(writtenCases("unseen.yaml"), "rules"))).toEqual([]);
});

it("the rules are wrong on at most 3% of the written answers that they were tuned on", async () => {
  const cases = ["terse.yaml", "tuning.yaml"].flatMap(writtenCases).map((one, at) => ({ ...one, id: String(at) }));
  const { misses, false_alarms } = (await measured(cases, "rules")).false_success;
  expect((misses + false_alarms) / cases.length).toBeLessThanOrEqual(0.03);
});
