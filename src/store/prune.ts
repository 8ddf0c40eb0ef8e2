import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "./database.js";

export interface Pruning {
  /** Only traces whose last call was before this time. */
  idleSinceMs?: number;
  /** Spare so many of the newest. */
  keep?: number;
  dryRun?: boolean;
}

// Short transactions with gaps between them, so that a sandbox on the same store goes on answering.
const TRACES_AT_A_TIME = 200;
const GAP_MS = 5;

/** Gives the number of traces that went, or would go. */
export async function pruneTraces(db: Database, { idleSinceMs, keep = 0, dryRun }: Pruning): Promise<number> {
  const keys = db.all<{ key: number }>(
    `SELECT key FROM (SELECT key, started_at FROM traces ORDER BY key DESC LIMIT -1 OFFSET ?)
     WHERE unixepoch(started_at, 'subsec') * 1000
       + coalesce((SELECT at_ms FROM calls WHERE trace = key ORDER BY seq DESC LIMIT 1), 0) < ?`,
    keep,
    idleSinceMs ?? Number.MAX_SAFE_INTEGER,
  );
  if (dryRun) return keys.length;
  for (let from = 0; from < keys.length; from += TRACES_AT_A_TIME) {
    db.transaction(() => {
      for (const { key } of keys.slice(from, from + TRACES_AT_A_TIME)) db.run("DELETE FROM traces WHERE key = ?", key);
    });
    await sleep(GAP_MS);
  }
  db.run("DELETE FROM setups WHERE digest NOT IN (SELECT setup_digest FROM traces)");
  return keys.length;
}
