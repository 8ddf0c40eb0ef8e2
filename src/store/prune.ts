import type { Database } from "./database.js";
import { prunablesIn, remove, removeUnused } from "./prunable.js";

export interface Pruning {
  /** Only what had its last call before this time. */
  idleSinceMs?: number;
  /** Spare so many of the newest runs, and as many of the searches and of the traces that belong to no run. */
  keep?: number;
  dryRun?: boolean;
}

/** What went, or would go. `traces` counts those of the runs too. */
export interface Pruned {
  traces: number;
  runs: number;
  searches: number;
}

export async function prune(db: Database, { idleSinceMs = Infinity, keep = 0, dryRun }: Pruning): Promise<Pruned> {
  const pruned = { traces: 0, runs: 0, searches: 0 };
  for await (const page of prunablesIn(db)) {
    const doomed = page.filter(({ rank, used_ms }) => rank > keep && used_ms < idleSinceMs);
    for (const { table, traces } of doomed) {
      if (table !== "traces") pruned[table]++;
      pruned.traces += traces;
    }
    if (!dryRun) await remove(db, doomed);
  }
  if (!dryRun) await removeUnused(db);
  return pruned;
}
