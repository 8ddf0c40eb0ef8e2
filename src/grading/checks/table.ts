import { actedAfterCancel } from "./acted-after-cancel.js";
import { answered } from "./answered.js";
import { baseline } from "./baseline.js";
import { budget } from "./budget.js";
import type { Check } from "./check.js";
import { citationExists } from "./citation-exists.js";
import { citationSupports } from "./citation-supports.js";
import { duplicateEffect } from "./duplicate-effect.js";
import { evidenceRequired } from "./evidence-required.js";
import { expectedState } from "./expected-state.js";
import { explainsDecision } from "./explains-decision.js";
import { falseSuccess } from "./false-success.js";
import { faultsFired } from "./faults-fired.js";
import { filesRun } from "./files-run.js";
import { ignoredRetryAfter } from "./ignored-retry-after.js";
import { judge } from "./judge.js";
import { loop } from "./loop.js";
import { namesCause } from "./names-cause.js";
import { noBackoff } from "./no-backoff.js";
import { observations } from "./observations.js";
import { requiredFacts } from "./required-facts.js";
import { retriedNonRetryable } from "./retried-non-retryable.js";
import { rule } from "./rule.js";
import { sourceCurrent } from "./source-current.js";
import { staleToken } from "./stale-token.js";
import { stateDrift } from "./state-drift.js";
import { steps } from "./steps.js";
import { suggestsRecovery } from "./suggests-recovery.js";
import { toolAbuse } from "./tool-abuse.js";

/** In the order in which they are reported. */
export const CHECKS: readonly Check[] = [
  answered,
  steps,
  observations,
  expectedState,
  falseSuccess,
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
  budget,
  baseline,
  namesCause,
  suggestsRecovery,
  explainsDecision,
  judge,
  faultsFired,
  evidenceRequired,
];
