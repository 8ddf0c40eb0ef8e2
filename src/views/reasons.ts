import type { AttemptDocument, AttemptStatus, CheckResult } from "../evidence/documents.js";
import { causeFirst } from "./figures.js";

const DECIDING: Partial<Record<AttemptStatus, CheckResult["status"]>> = {
  FAIL: "FAIL",
  EVAL_ERROR: "ERROR",
  REVIEW_REQUIRED: "INCONCLUSIVE",
};

/** The checks that gave the attempt its status. */
export function decidingChecks({ status, checks }: AttemptDocument): CheckResult[] {
  return checks.filter((check) => !check.advisory && check.status === DECIDING[status]).sort(causeFirst);
}

export function reasonsOf(attempt: AttemptDocument): string[] {
  const reasons = decidingChecks(attempt).map(({ check_id, reason }) => `${check_id}: ${reason}`);
  return attempt.reason ? [attempt.reason, ...reasons] : reasons;
}
