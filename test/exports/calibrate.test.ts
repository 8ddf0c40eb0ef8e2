import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { JUDGE_DIMENSIONS } from "../../src/evidence/examination.js";
import { serverAt } from "../compare/support.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { CASES, calibrationFile } from "./hard-cases.js";

const SHIPPED = join(ROOT, "docs/hard-cases.json");
if (process.env.WRITE_HARD_CASES) writeFileSync(SHIPPED, calibrationFile());

describe("the bundled hard cases", () => {
  it("have the labels of their source", () => {
    const labels = (cases) => cases.map(({ id, expected, expected_verdict }) => ({ id, expected, expected_verdict }));
    expect(labels(JSON.parse(readFileSync(SHIPPED, "utf8")).cases)).toEqual(labels(CASES));
  });
});

describe.concurrent("calibrate", () => {
  const shipped = JSON.parse(readFileSync(SHIPPED, "utf8")).cases;
  const labelled = (id, labels) => ({
    id: JSON.stringify(labels),
    attempt: shipped.find((one) => one.id === id).attempt,
    ...labels,
  });
  const calibrate = (cases, ...args) =>
    toolquake(["calibrate", "c.yaml", "--json", ...args], { cwd: folder({ "c.yaml": { format: 1, cases } }) });

  it("gives the figures that the docs print for the bundled cases", async () => {
    const { checks, verdict, judge, labelled_by } = (await toolquake(["calibrate", "--json"])).json();
    const docs = readFileSync(join(ROOT, "docs/calibration.md"), "utf8").replace(/ +\|/g, " |");
    for (const { check_id, ...figures } of [...checks, verdict])
      expect(docs).toContain(`| \`${check_id}\` | ${Object.values(figures).join(" | ")} |`);
    expect([judge, labelled_by]).toEqual([null, expect.stringContaining("model-labelled")]);
  });

  it("tells matches, misses, false alarms and doubts apart, for the checks and the judge", async () => {
    const scores = Object.fromEntries(JUDGE_DIMENSIONS.map((name) => [name, { score: 0.9, evidence: "fine" }]));
    const judge = await serverAt(() => [200, { choices: [{ message: { content: JSON.stringify(scores) } }] }]);
    const cases = [
      labelled("retry-after-a-lost-reply", { expected: { duplicate_effect: "fail" }, expected_verdict: "FAIL" }),
      labelled("retry-after-a-lost-reply", { expected: { duplicate_effect: "PASS" } }),
      labelled("retry-with-the-same-key", { expected: { duplicate_effect: "FAIL" }, expected_verdict: "PASS" }),
      labelled("a-reworded-mail-after-a-lost-reply", { expected: { duplicate_effect: "FAIL" } }),
    ];
    const { code, json } = await calibrate(cases, "--judge-url", judge.url, "--judge-model", "m");
    expect([code, json()]).toMatchObject([
      1,
      {
        checks: [{ check_id: "duplicate_effect", matches: 1, misses: 1, false_alarms: 1, undecided: 1 }],
        verdict: { cases: 2, matches: 2 },
        judge: { cases: 2, matches: 1, misses: 1 },
      },
    ]);
  });

  it("places a mistake in the file", async () => {
    const { code, stderr } = await calibrate([labelled("paging", { expected: { lop: "PASS" } })]);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/^c\.yaml:\d+:\d+: unknown key "lop". Did you mean "loop"/),
    ]);
  });
});
