import type { AttemptDocument, AttemptStatus, CheckStatus } from "./documents.js";

const WORST_FIRST: AttemptStatus[] = ["FAIL", "EVAL_ERROR", "REVIEW_REQUIRED", "BLOCKED", "PASS", "NOT_RUN"];
/** As they decide an attempt's status. */
export const WORST_CHECK_FIRST: CheckStatus[] = ["FAIL", "ERROR", "INCONCLUSIVE", "PASS"];

export function worstFirst(a: AttemptDocument, b: AttemptDocument): number {
  return WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status);
}
