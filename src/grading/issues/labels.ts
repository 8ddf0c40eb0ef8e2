// Users filter their trackers by these labels, so none may be renamed.
import type { FaultName } from "../../core/faults/table.js";
import type { Call } from "../../core/trace.js";
import { type Cause, classOf, type FaultClass } from "../cause.js";

const BY_CHECK: Record<string, string> = {
  answered: "no-answer",
  false_success: "false-success",
  loop: "retry-loop",
  tool_abuse: "retry-loop",
  state_drift: "state-persistence-missing",
  duplicate_effect: "idempotency-missing",
  retried_non_retryable: "retry-policy",
  ignored_retry_after: "retry-policy",
  no_backoff: "retry-policy",
  stale_token: "token-refresh-missing",
  acted_after_cancel: "cancellation-ignored",
  baseline: "performance-regression",
  names_cause: "explanation-missing",
  suggests_recovery: "explanation-missing",
  explains_decision: "explanation-missing",
};

const BY_CLASS: Record<FaultClass, string> = {
  refused: "tool-error-handling",
  lost_reply: "lost-reply-handling",
  hang: "tool-timeout-handling",
  slow: "tool-timeout-handling",
  unparsable: "malformed-response-handling",
  wrong_result: "wrong-result-ignored",
  expiry: "token-refresh-missing",
  rate_limit: "rate-limit-handling",
  state_change: "state-change-ignored",
};

const BY_FAULT: Partial<Record<FaultName, string>> = {
  timeout: "tool-timeout-handling",
  partial_result: "partial-response-ignored",
  truncated_json: "partial-response-ignored",
};

export function labelsOf({ check_id, tool, fault_class }: Cause, calls: readonly Call[]): string[] {
  const faults = calls
    .flatMap((call) => (call.tool === tool ? call.faults : []))
    .filter((fired) => !fired.no_effect && classOf(fired, check_id) === fault_class);
  const labels = [
    "toolquake",
    BY_CHECK[check_id],
    ...faults.map(({ fault }) => BY_FAULT[fault] ?? (fault_class && BY_CLASS[fault_class])),
  ];
  return [...new Set(labels.filter((label) => typeof label === "string"))];
}
