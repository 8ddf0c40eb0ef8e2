import type { Database } from "./database.js";
import { IssueStore } from "./issues.js";
import { type Prunable, prunablesIn, remove, removeUnused } from "./prunable.js";

export interface Retention {
  maxAgeMs?: number;
  maxBytes?: number;
  /** What nobody has closed is taken to be in use until it has been silent for so long. */
  idleMs: number;
}

/** Room is made down to this share of the limit, so that it is not needed again at once. */
const LOW_MARK = 0.9;
const OLDEST_AT_A_TIME = 20_000;

const REVIEWED_RUNS = `SELECT run_id FROM runs WHERE key IN (SELECT run FROM reviews JOIN attempts ON attempts.key = attempt)`;
const OPENED = "FROM openings JOIN traces ON key = trace WHERE closed = 0";

/** Deletes what is too old, and then the least recently used until the rest fits. Gives false where what is spared does not. */
export async function retain(db: Database, { maxAgeMs, maxBytes = Infinity, idleMs }: Retention): Promise<boolean> {
  const isSpared = await sparing(db, idleMs);
  let removed = false;
  if (maxAgeMs !== undefined) {
    for await (const page of prunablesIn(db)) {
      const doomed = page.filter((one) => one.used_ms < Date.now() - maxAgeMs && !isSpared(one));
      await remove(db, doomed);
      removed ||= doomed.length > 0;
    }
  }
  if (removed) await removeUnused(db);
  while (Number.isFinite(maxBytes)) {
    const used = await db.usedBytes();
    if (used <= maxBytes) break;
    let oldest: Prunable[] = [];
    const trim = (): Prunable[] => oldest.sort((a, b) => a.used_ms - b.used_ms).slice(0, OLDEST_AT_A_TIME);
    for await (const page of prunablesIn(db))
      if (oldest.push(...page.filter((one) => !isSpared(one))) > 2 * OLDEST_AT_A_TIME) oldest = trim();
    if (oldest.length === 0) return false;
    // Only half, since a row takes more room than its text, and then it is measured again.
    await remove(db, trim(), (used - LOW_MARK * maxBytes) / 2);
    await removeUnused(db);
  }
  return true;
}

/** Open traces, runs with a review, the evidence of filed issues, and whatever may still be going on. */
async function sparing(db: Database, idleMs: number): Promise<(one: Prunable) => boolean> {
  const runs = new Set([...(await db.column<string>(REVIEWED_RUNS)), ...(await new IssueStore(db).evidence())]);
  const opened = new Set(await db.column<number>(`SELECT key ${OPENED}`));
  const unfinished = new Set(await db.column<number>("SELECT DISTINCT run FROM attempts WHERE ending IS NULL"));
  const sinceMs = Date.now() - idleMs;
  return ({ table, key, id, unclosed, used_ms }) => {
    if (table === "runs") return runs.has(id) || (used_ms > sinceMs && (unclosed > 0 || unfinished.has(key)));
    if (table === "traces") return unclosed > 0 && (used_ms > sinceMs || opened.has(key));
    return used_ms > sinceMs;
  };
}
