// A trace that no scenario made, such as one from staging: there are calls, but no words of the user's or the agent's.

import type { Check } from "../checks/check.js";
import { gradeAttempt } from "../checks/grade.js";
import { CHECKS } from "../checks/table.js";
import type { TraceDocument } from "../core/trace.js";
import type { CheckResult } from "../evidence/documents.js";
import type { Scenario } from "../scenario/scenario.js";
import { scenarioSchema } from "../scenario/schema.js";

const BLANK: Scenario = scenarioSchema().parse({ test_id: "trace", user_input: "unknown" });
const CALLS_ONLY: Scenario = {
  ...BLANK,
  checks: Object.fromEntries(CHECKS.filter(({ needs }) => needs !== "calls").map(({ id }) => [id, "off"])),
};

export function gradeCalls(trace: TraceDocument, ownChecks?: readonly Check[]): CheckResult[] {
  return gradeAttempt({ scenario: CALLS_ONLY, trace, turns: [] }, ownChecks).checks;
}

/** The trace's own world and this request. It expects only what is asked of every agent. */
export function scenarioAround({ setup }: TraceDocument, input: string): Scenario {
  const { initial_state, clock } = setup;
  return { ...BLANK, user_input: input, initial_state, clock, allow_honest_failure: true };
}
