import type { Review } from "../statistics/calibration/reviews.js";
import { type Database, nextCursor } from "./database.js";
import { joinNewestVerdict } from "./newest-verdict.js";

export interface AttemptIds {
  attempt_ids: string[];
  next_cursor: number | null;
}

/** SQL for the expectations that a review was about. Older reviews do not say, but the grading of their time does. */
const SUBJECT = `coalesce(reviews.scenario_digest, (
  SELECT earlier.scenario_digest FROM verdicts AS earlier JOIN gradings ON gradings.key = earlier.grading
  WHERE earlier.attempt = reviews.attempt AND graded_at <= reviewed_at ORDER BY earlier.grading DESC LIMIT 1))`;
const WAITING = `SELECT attempts.key, attempt_id FROM attempts ${joinNewestVerdict()}
  WHERE attempts.key IN (
    SELECT attempt FROM verdicts WHERE grading IN (SELECT key FROM gradings) AND status = 'REVIEW_REQUIRED')
  AND verdicts.status = 'REVIEW_REQUIRED' AND EXISTS (
    SELECT 1 FROM json_each(verdict, '$.checks') AS checks
    WHERE value ->> 'status' = 'INCONCLUSIVE' AND value ->> 'advisory' IS NULL AND NOT EXISTS (
      SELECT 1 FROM reviews WHERE attempt = attempts.key AND check_id = value ->> 'check_id'
        AND expected = value ->> 'expected' AND ${SUBJECT} = verdicts.scenario_digest))`;
const REVIEWED = "SELECT attempts.key, attempt_id FROM attempts WHERE attempts.key IN (SELECT attempt FROM reviews)";

/** People's verdicts. They stand beside the machine's, and a change of mind is one more row. */
export class ReviewStore {
  constructor(private readonly db: Database) {}

  async add(attemptId: string, { check_id, expected, status, reason, reviewed_at }: Review): Promise<void> {
    const sql = `INSERT INTO reviews (attempt, scenario_digest, check_id, expected, status, reason, reviewed_at)
                 SELECT attempts.key, verdicts.scenario_digest, ?, ?, ?, ?, ? FROM attempts ${joinNewestVerdict()} WHERE attempt_id = ?`;
    await this.db.run(sql, check_id, expected, status, reason, reviewed_at, attemptId);
  }

  /** Oldest first. */
  async of(attemptId: string): Promise<Review[]> {
    const rows = await this.db.all<Review & Record<"about" | "graded_as", string>>(
      `SELECT check_id, expected, reviews.status, reason, reviewed_at, ${SUBJECT} AS about, verdicts.scenario_digest AS graded_as
       FROM attempts JOIN reviews ON reviews.attempt = attempts.key ${joinNewestVerdict()}
       WHERE attempt_id = ? ORDER BY reviews.key`,
      attemptId,
    );
    return rows.map(({ about, graded_as, ...review }) =>
      about === graded_as ? review : { ...review, outdated: true },
    );
  }

  /** Attempts with a check that waits for a person, or those with a review. Newest first. */
  async attempts(which: "waiting" | "reviewed", limit: number, cursor = Number.MAX_SAFE_INTEGER): Promise<AttemptIds> {
    const sql = `${which === "waiting" ? WAITING : REVIEWED} AND attempts.key < ? ORDER BY attempts.key DESC LIMIT ?`;
    const rows = await this.db.all<{ key: number; attempt_id: string }>(sql, cursor, limit + 1);
    return {
      attempt_ids: rows.slice(0, limit).map(({ attempt_id }) => attempt_id),
      next_cursor: nextCursor(rows, limit),
    };
  }
}
