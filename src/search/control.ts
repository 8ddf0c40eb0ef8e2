// The attempt with no disturbance that `explore` sets out from.
import { failedChecks } from "../checks/cause.js";
import type { Check } from "../checks/check.js";
import { gradeAttempt } from "../checks/grade.js";
import { hasChance } from "../core/profile/rule.js";
import type { CheckResult } from "../evidence/documents.js";
import type { Scenario } from "../scenario/scenario.js";
import { untilHalted } from "./attempts.js";
import type { ScenarioControl } from "./documents.js";
import { CONTROL } from "./plan.js";
import { lenient, unmetIn, without, withPatience } from "./task.js";
import type { Trials } from "./trials.js";

const TRIES_AT_CONTROL = 3;

export const told = ({ check_id, reason }: CheckResult): string => `${check_id}: ${reason}`;

/** Where one passes, it becomes the control of these trials, and their task what still holds under any fault. */
export async function passControl(
  scenario: Scenario,
  trials: Trials,
  ownChecks?: readonly Check[],
): Promise<ScenarioControl> {
  const report: ScenarioControl = {
    scenario: scenario.test_id,
    control: { status: "NOT_JUDGED", reasons: [] },
    expectations_dropped: [],
  };
  const halted = await untilHalted(async () => {
    for (let tries = 0; tries < TRIES_AT_CONTROL && !trials.control; tries++) {
      const trial = await trials.runUntilGraded(CONTROL, { alone: tries > 0 });
      // A scenario with faults of its own may expect what only they bring about.
      const dropped = scenario.faults.every(hasChance) ? [] : unmetIn(trial.verdict);
      const task = without(trials.base, dropped);
      const { checks } = gradeAttempt({ ...trial, scenario: task }, ownChecks);
      const unanswered = checks.filter(({ check_id, status }) => check_id === "answered" && status === "INCONCLUSIVE");
      const reasons = [...unanswered, ...failedChecks(checks)].map(told);
      report.control = { status: reasons.length > 0 ? "FAIL" : "PASS", reasons };
      if (reasons.length > 0) continue;
      report.expectations_dropped = dropped;
      if (trial.trace.calls.length === 0) report.made_no_call = true;
      [trials.control, trials.base] = [trial, withPatience(lenient(task), trial.verdict)];
      // What the dropped expectations made of it says nothing against the agent.
      if (dropped.length > 0) trials.forget(CONTROL);
    }
  });
  if (halted && report.control.status === "NOT_JUDGED") report.control.reasons = [halted];
  return report;
}
