import { groupBy } from "../../core/collections.js";
import type { CheckResult } from "../../evidence/documents.js";
import type { CalibrationCase } from "./file.js";

/** A person's verdict on a check that the machine could not decide. It is stored, so it only ever gains fields. */
export interface Review extends Pick<CheckResult, "check_id" | "expected"> {
  status: "PASS" | "FAIL";
  reason: string;
  reviewed_at: string;
  /** The attempt has since been graded by a changed scenario, so this is about other expectations. */
  outdated?: true;
}

/** The checks that hold an attempt back for review. */
export function doubtsAmong(checks: CheckResult[]): CheckResult[] {
  return checks.filter(({ status, advisory }) => status === "INCONCLUSIVE" && !advisory);
}

export function isAbout(review: Review, check: CheckResult): boolean {
  return !review.outdated && keyOf(review) === keyOf(check);
}

/** Of reviews in the order in which they were made, the newest of each check. An outdated one gives way to any other. */
export function standing(reviews: Review[]): Review[] {
  const ranked = reviews.toSorted((a, b) => Number(!a.outdated) - Number(!b.outdated));
  return [...new Map(ranked.map((review) => [keyOf(review), review])).values()];
}

/** A failure settles a check, and the attempt. A pass does only once no doubt about it is left. */
export function labelsOf(
  checks: CheckResult[],
  reviews: Review[],
): Pick<CalibrationCase, "note" | "expected" | "expected_verdict"> {
  const newest = standing(reviews).filter(({ outdated }) => !outdated);
  const reviewed = new Set(newest.map(keyOf));
  const unsettled = checks.filter((check) => check.status !== "PASS" && !check.advisory && !reviewed.has(keyOf(check)));
  const settled = (own: Review[], open: CheckResult[]): Review["status"] | undefined =>
    own.some(({ status }) => status === "FAIL") ? "FAIL" : open.length === 0 ? "PASS" : undefined;
  const labels = [...groupBy(newest, ({ check_id }) => check_id)].flatMap(([id, own]) => {
    const open = unsettled.filter(({ check_id }) => check_id === id);
    const label = settled(own, open);
    return label ? [[id, label] as const] : [];
  });
  return {
    note: newest.map(({ check_id, reason }) => `${check_id}: ${reason}`).join("\n"),
    expected: Object.fromEntries(labels),
    expected_verdict: settled(newest, unsettled),
  };
}

/** A scenario's rules share one `check_id`, and differ in what they expect. */
function keyOf({ check_id, expected }: Pick<CheckResult, "check_id" | "expected">): string {
  return JSON.stringify([check_id, expected]);
}
