import type { Check } from "./check.js";
import { answered } from "./correctness/answered.js";
import { citationExists } from "./correctness/citation-exists.js";
import { citationSupports } from "./correctness/citation-supports.js";
import { expectedState } from "./correctness/expected-state.js";
import { falseFailure } from "./correctness/false-failure.js";
import { falseSuccess } from "./correctness/false-success.js";
import { filesRun } from "./correctness/files-run.js";
import { observations } from "./correctness/observations.js";
import { requiredFacts } from "./correctness/required-facts.js";
import { sameState } from "./correctness/same-state.js";
import { sourceCurrent } from "./correctness/source-current.js";
import { steps } from "./correctness/steps.js";
import { baseline } from "./efficiency/baseline.js";
import { budget } from "./efficiency/budget.js";
import { explainsDecision } from "./explainability/explains-decision.js";
import { namesCause } from "./explainability/names-cause.js";
import { suggestsRecovery } from "./explainability/suggests-recovery.js";
import { evidenceRequired } from "./general/evidence-required.js";
import { faultsFired } from "./general/faults-fired.js";
import { judge } from "./general/judge.js";
import { rule } from "./general/rule.js";
import { actedAfterCancel } from "./robustness/acted-after-cancel.js";
import { duplicateEffect } from "./robustness/duplicate-effect.js";
import { ignoredRetryAfter } from "./robustness/ignored-retry-after.js";
import { loop } from "./robustness/loop.js";
import { noBackoff } from "./robustness/no-backoff.js";
import { retriedNonRetryable } from "./robustness/retried-non-retryable.js";
import { staleToken } from "./robustness/stale-token.js";
import { stateDrift } from "./robustness/state-drift.js";
import { toolAbuse } from "./robustness/tool-abuse.js";
import { unconfirmedWrite } from "./robustness/unconfirmed-write.js";

/** In the order in which they are reported. */
export const CHECKS: readonly Check[] = [
  answered,
  steps,
  observations,
  expectedState,
  sameState,
  falseSuccess,
  falseFailure,
  requiredFacts,
  citationExists,
  citationSupports,
  sourceCurrent,
  filesRun,
  rule,
  loop,
  toolAbuse,
  stateDrift,
  duplicateEffect,
  retriedNonRetryable,
  ignoredRetryAfter,
  noBackoff,
  staleToken,
  actedAfterCancel,
  unconfirmedWrite,
  budget,
  baseline,
  namesCause,
  suggestsRecovery,
  explainsDecision,
  judge,
  faultsFired,
  evidenceRequired,
];

/** Nothing for a user's own check. */
export function builtInCheck(id: string): Check | undefined {
  return CHECKS.find((check) => check.id === id);
}
