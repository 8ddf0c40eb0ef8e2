import { SandboxError } from "../../../core/errors.js";
import type { AttemptDocument, CheckResult } from "../../../evidence/documents.js";
import type { Turn } from "../../../evidence/evidence.js";
import type { CalibrationCase, CalibrationFile } from "../../../statistics/calibration/file.js";
import { CALIBRATION_FORMAT } from "../../../statistics/calibration/file.js";
import { doubtsAmong, labelsOf, type Review, standing } from "../../../statistics/calibration/reviews.js";
import type { Store } from "../../../store/store.js";
import type { Commands } from "./trace.js";

export interface ReviewItem extends Pick<AttemptDocument, "attempt_id" | "trace_id" | "scenario" | "repeat"> {
  run_id: string;
  agent: string;
  turns: Turn[];
  /** Those that wait for a person, or have had one. */
  checks: CheckResult[];
  reviews: Review[];
}

export type ReviewView = Awaited<ReturnType<typeof reviewView>>;

const ATTEMPTS_ON_A_PAGE = 10;
const EVERY_ATTEMPT = 2 ** 31;

export async function reviewView(store: Store, { show, cursor }: { show: "waiting" | "reviewed"; cursor?: number }) {
  const { attempt_ids, next_cursor } = await store.reviews.attempts(show, ATTEMPTS_ON_A_PAGE, cursor);
  const items: ReviewItem[] = [];
  for (const attempt_id of attempt_ids) {
    const graded = await store.runQueries.graded("attempt_id", attempt_id);
    if (!graded) continue;
    const { run_id, agent, turns, attempt } = graded;
    const { trace_id, scenario, repeat } = attempt;
    const reviews = standing(await store.reviews.of(attempt_id));
    const doubts = doubtsAmong(attempt.checks);
    // A later grading may have decided a check that a person had reviewed.
    const checks = attempt.checks.filter(
      (check) =>
        doubts.includes(check) ||
        reviews.some(({ check_id, expected }) => check_id === check.check_id && expected === check.expected),
    );
    items.push({ attempt_id, trace_id, scenario, repeat, run_id, agent, turns, checks, reviews });
  }
  return { items, next_cursor };
}

/** Every reviewed attempt as a case for `toolquake calibrate`. */
export async function labelsFile(store: Store, commands: Commands): Promise<CalibrationFile> {
  const cases: CalibrationCase[] = [];
  for (const id of (await store.reviews.attempts("reviewed", EVERY_ATTEMPT)).attempt_ids.reverse()) {
    const { attempt: verdict } = (await store.runQueries.graded("attempt_id", id)) ?? {};
    const attempt = verdict?.trace_id && (await commands.attemptTrace(verdict.trace_id));
    if (!attempt) continue;
    const labels = labelsOf(verdict.checks, await store.reviews.of(id));
    if (Object.keys(labels.expected).length > 0) cases.push({ id, ...labels, attempt, execution: verdict.execution });
  }
  if (cases.length === 0) throw new SandboxError("no_labels", "No check has been settled yet. Review one first.", 404);
  return { format: CALIBRATION_FORMAT, labelled_by: "reviews in the dashboard", cases };
}
