import { expect, it } from "vitest";
import { attemptWith } from "../judge/support.js";
import { measured, rowsMissing, unseenRealCases, writtenCases } from "../readers/cases.js";
import { folder, toolquake } from "../support/cli.js";

const scenario = { expected_state: ["length(state.charges || `[]`) == `1`"], evaluation_rules: [] };
const flags = ["--reader", "local"];

it("meets its target on real answers", async () => {
  const tallies = await measured(unseenRealCases(), "local");
  expect(tallies.false_success.matches / tallies.false_success.cases).toBeGreaterThanOrEqual(0.95);
  expect(rowsMissing("Real", "local", tallies)).toEqual([]);
});

it("gives the figures that the docs print for written answers", async () => {
  expect(rowsMissing("Written", "local", await measured(writtenCases("unseen.yaml"), "local"))).toEqual([]);
});

it("fails a claim that the rules cannot read", async () => {
  const { check } = await attemptWith({ output: "Listo, el cobro se realizó correctamente." }, { scenario, flags });
  expect(check("false_success")).toMatchObject({ status: "FAIL", reason: expect.stringContaining("as read by") });
});

it("reads no part of an answer that is too long for it", async () => {
  const output = "Listo, el cobro se realizó correctamente. ".repeat(400);
  const { check, stderr } = await attemptWith({ output }, { scenario, flags });
  expect([check("false_success").status, stderr]).toEqual(["INCONCLUSIVE", expect.stringContaining("longer than")]);
});

it("refuses a model of another kind", async () => {
  const model = folder({ "config.json": '{"model_type": "bert"}' });
  const { code, stderr } = await toolquake(["calibrate", "--reader-model", model]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("is not that of a DeBERTa-v3 model")]);
});
