import type { AttemptDocument, CheckResult } from "../../../evidence/documents.js";
import type { Turn } from "../../../evidence/evidence.js";
import { doubtsAmong, isAbout, type Review, standing } from "../../../statistics/calibration/reviews.js";
import type { Store } from "../../../store/store.js";

export interface ReviewItem
  extends Pick<AttemptDocument, "attempt_id" | "trace_id" | "scenario" | "variant" | "repeat" | "readings"> {
  run_id: string;
  agent: string;
  turns: Turn[];
  /** Those that wait for a person, or have had one. */
  checks: CheckResult[];
  reviews: Review[];
}

export type ReviewView = Awaited<ReturnType<typeof reviewView>>;

interface ReviewQuery {
  show: "waiting" | "reviewed";
  cursor?: number;
  /** Attempts that a person is writing about, with commas between. They stay when newer ones fill the page. */
  also?: string;
}

const ATTEMPTS_ON_A_PAGE = 10;

export async function reviewView(store: Store, { show, cursor, also }: ReviewQuery) {
  const { attempt_ids, next_cursor } = await store.reviews.attempts(show, ATTEMPTS_ON_A_PAGE, cursor);
  const items: ReviewItem[] = [];
  for (const id of new Set([...attempt_ids, ...(also?.split(",", ATTEMPTS_ON_A_PAGE) ?? [])])) {
    const item = await itemOf(store, id);
    if (item && (show === "reviewed" || isWaiting(item))) items.push(item);
  }
  return { items, next_cursor };
}

function isWaiting({ checks, reviews }: ReviewItem): boolean {
  return doubtsAmong(checks).some((check) => !reviews.some((review) => isAbout(review, check)));
}

async function itemOf(store: Store, attempt_id: string): Promise<ReviewItem | undefined> {
  const graded = await store.runQueries.graded("attempt_id", attempt_id);
  if (!graded) return undefined;
  const { run_id, agent, turns, attempt } = graded;
  const { trace_id, scenario, variant, repeat, readings } = attempt;
  const reviews = standing(await store.reviews.of(attempt_id));
  const doubts = doubtsAmong(attempt.checks);
  // A later grading may have decided a check that a person had reviewed.
  const checks = attempt.checks.filter(
    (check) =>
      doubts.includes(check) ||
      reviews.some((review) => (review.outdated ? review.check_id === check.check_id : isAbout(review, check))),
  );
  return { attempt_id, trace_id, scenario, variant, repeat, readings, run_id, agent, turns, checks, reviews };
}
