import type { AttemptDocument, AttemptStatus } from "./documents.js";

const WORST_FIRST: AttemptStatus[] = ["FAIL", "EVAL_ERROR", "REVIEW_REQUIRED", "BLOCKED", "PASS", "NOT_RUN"];

export function worstFirst(a: AttemptDocument, b: AttemptDocument): number {
  return WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status);
}
