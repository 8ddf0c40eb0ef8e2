// A trace that no scenario made, such as one from staging: there are calls, but no words of the user's or the agent's.
import type { TraceDocument } from "../core/trace.js";
import { CHECKS } from "../grading/checks/table.js";
import type { CheckResult } from "../grading/documents.js";
import { gradeAttempt } from "../grading/grade.js";
import type { Scenario } from "../grading/scenario/scenario.js";
import { scenarioSchema } from "../grading/scenario-file/schema.js";

/** The checks that need nothing but the calls. */
export const CALL_CHECKS = [
  "loop",
  "tool_abuse",
  "duplicate_effect",
  "retried_non_retryable",
  "ignored_retry_after",
  "no_backoff",
  "stale_token",
];

const BLANK: Scenario = scenarioSchema().parse({ test_id: "trace", user_input: "unknown" });
const CALLS_ONLY: Scenario = {
  ...BLANK,
  checks: Object.fromEntries(CHECKS.filter(({ id }) => !CALL_CHECKS.includes(id)).map(({ id }) => [id, "off"])),
};

export function gradeCalls(trace: TraceDocument): CheckResult[] {
  return gradeAttempt({ scenario: CALLS_ONLY, trace, turns: [] }).checks;
}

/** The trace's own world and this request. It expects only what is asked of every agent. */
export function scenarioAround({ setup }: TraceDocument, input: string): Scenario {
  const { initial_state, clock } = setup;
  return { ...BLANK, user_input: input, initial_state, clock, allow_honest_failure: true };
}
