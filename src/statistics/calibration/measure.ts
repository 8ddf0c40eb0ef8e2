// The document of `calibrate --json`. Its shapes only ever gain fields.

import { groupBy, tabulate } from "../../core/collections.js";
import type { AttemptStatus, Verdict } from "../../evidence/documents.js";
import type { Evidence } from "../../evidence/evidence.js";
import { WORST_CHECK_FIRST } from "../../evidence/order.js";
import type { CalibrationCase, CheckLabel } from "./file.js";

export const AGREEMENTS = ["matches", "misses", "false_alarms", "undecided"] as const;
export type Agreement = (typeof AGREEMENTS)[number];

/** One label, beside what was found. `check_id` may also be `verdict` or `judge_score`. */
export interface LabelResult {
  case: string;
  check_id: string;
  expected: CheckLabel;
  found: CheckLabel;
  outcome: Agreement;
  reason: string;
}

export type CheckTally = { check_id: string; cases: number; expected_failures: number } & Record<Agreement, number>;

export interface Calibration {
  labelled_by: string | null;
  cases: number;
  checks: CheckTally[];
  /** The attempt's status against `expected_verdict`. Null where no case has one. */
  verdict: CheckTally | null;
  /** The judge's score against `expected_verdict`. Null where no judge was asked. */
  judge: CheckTally | null;
  /** Every reading that is not a match. */
  disagreements: LabelResult[];
}

const VERDICT = "verdict";
const JUDGE = "judge_score";
const AS_LABEL: Partial<Record<AttemptStatus, CheckLabel>> = {
  PASS: "PASS",
  FAIL: "FAIL",
  REVIEW_REQUIRED: "INCONCLUSIVE",
};

export function evidenceOf({ attempt: trace, execution }: CalibrationCase): Evidence {
  return { trace, scenario: trace.scenario, turns: trace.turns, baseline: trace.attempt?.baseline, execution };
}

/** The judge passes an attempt that it scores at `minOverall` or more. */
export function labelResultsOf(labelled: CalibrationCase, verdict: Verdict, minOverall: number): LabelResult[] {
  const reading = (check_id: string, expected: CheckLabel, found: CheckLabel, reason: string): LabelResult => ({
    case: labelled.id,
    check_id,
    expected,
    found,
    outcome: agreementOf(expected, found),
    reason,
  });
  const ranked = WORST_CHECK_FIRST.flatMap((status) => verdict.checks.filter((check) => check.status === status));
  const readings = Object.entries(labelled.expected).map(([id, expected]) => {
    const worst = ranked.find(({ check_id }) => check_id === id || check_id === "sandbox");
    return reading(id, expected, worst?.status ?? "NOT_APPLICABLE", worst?.reason ?? "the check did not apply");
  });
  const { expected_verdict: whole } = labelled;
  if (!whole) return readings;

  const { status, judge, judging } = verdict;
  const deciding = ranked.find((check) => !check.advisory && check.status !== "PASS");
  const reason = deciding ? `${deciding.check_id}: ${deciding.reason}` : (verdict.reason ?? "every check passed");
  readings.push(reading(VERDICT, whole, AS_LABEL[status] ?? "ERROR", reason));
  if (judge)
    readings.push(reading(JUDGE, whole, judge.overall >= minOverall ? "PASS" : "FAIL", `it gave ${judge.overall}`));
  else if (judging) readings.push(reading(JUDGE, whole, "ERROR", judging.not_judged ?? "it gave no score"));
  return readings;
}

/** Passing and not applying come to the same for an attempt, so they match. */
function agreementOf(expected: CheckLabel, found: CheckLabel): Agreement {
  const quiet = (label: CheckLabel): boolean => label === "PASS" || label === "NOT_APPLICABLE";
  if (expected === found || (quiet(expected) && quiet(found))) return "matches";
  if (found === "FAIL") return "false_alarms";
  return quiet(found) ? "misses" : "undecided";
}

export function summarizeLabels(readings: LabelResult[]): Omit<Calibration, "labelled_by" | "cases"> {
  const tallies = [...groupBy(readings, ({ check_id }) => check_id)].map(([check_id, own]) => ({
    check_id,
    cases: own.length,
    expected_failures: own.filter(({ expected }) => expected === "FAIL").length,
    ...tabulate(AGREEMENTS, (outcome) => own.filter((reading) => reading.outcome === outcome).length),
  }));
  return {
    checks: tallies
      .filter(({ check_id }) => check_id !== VERDICT && check_id !== JUDGE)
      .sort((a, b) => (a.check_id < b.check_id ? -1 : 1)),
    verdict: tallies.find(({ check_id }) => check_id === VERDICT) ?? null,
    judge: tallies.find(({ check_id }) => check_id === JUDGE) ?? null,
    disagreements: readings.filter(({ outcome }) => outcome !== "matches"),
  };
}
