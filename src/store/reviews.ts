import type { Review } from "../statistics/calibration/reviews.js";
import { type Database, nextCursor } from "./database.js";
import { joinNewestVerdict } from "./newest-verdict.js";

export interface AttemptIds {
  attempt_ids: string[];
  next_cursor: number | null;
}

const ATTEMPT_KEY = "(SELECT key FROM attempts WHERE attempt_id = ?)";
const WAITING = `SELECT attempts.key, attempt_id FROM attempts ${joinNewestVerdict()}
  WHERE attempts.key IN (
    SELECT attempt FROM verdicts WHERE grading IN (SELECT key FROM gradings) AND status = 'REVIEW_REQUIRED')
  AND verdicts.status = 'REVIEW_REQUIRED' AND EXISTS (
    SELECT 1 FROM json_each(verdict, '$.checks') AS checks
    WHERE value ->> 'status' = 'INCONCLUSIVE' AND value ->> 'advisory' IS NULL AND NOT EXISTS (
      SELECT 1 FROM reviews WHERE attempt = attempts.key AND check_id = value ->> 'check_id' AND expected = value ->> 'expected'))`;
const REVIEWED = "SELECT attempts.key, attempt_id FROM attempts WHERE attempts.key IN (SELECT attempt FROM reviews)";

/** People's verdicts. They stand beside the machine's, and a change of mind is one more row. */
export class ReviewStore {
  constructor(private readonly db: Database) {}

  async add(attemptId: string, { check_id, expected, status, reason, reviewed_at }: Review): Promise<void> {
    const sql = `INSERT INTO reviews (attempt, check_id, expected, status, reason, reviewed_at)
                 VALUES (${ATTEMPT_KEY}, ?, ?, ?, ?, ?)`;
    await this.db.run(sql, attemptId, check_id, expected, status, reason, reviewed_at);
  }

  /** Oldest first. */
  async of(attemptId: string): Promise<Review[]> {
    const sql = `SELECT check_id, expected, status, reason, reviewed_at FROM reviews WHERE attempt = ${ATTEMPT_KEY} ORDER BY key`;
    return this.db.all(sql, attemptId);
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
