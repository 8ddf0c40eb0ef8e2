// A run or a search notes the time while it goes. One that stops doing so before its end has died.
import type { Database } from "./database.js";

export const BEAT_EVERY_MS = 2000;
/** Room for a busy machine, and for clocks that differ a little. */
const DEAD_AFTER_MS = 10_000;

/** The oldest heartbeat that still counts, as the store writes times. */
export function aliveSince(): string {
  return new Date(Date.now() - DEAD_AFTER_MS).toISOString();
}

/** SQL for a run's last heartbeat, which is null once the run has ended in good order. */
export async function heartbeatIn(db: Database): Promise<string> {
  return (await db.has("runs", "alive_at")) ? "alive_at" : "NULL";
}

/** What has become of a run in which some attempts have not ended. */
export type Fate = "running" | "died";

export function fateOf(aliveAt: string | null): Fate | undefined {
  return aliveAt === null ? undefined : aliveAt > aliveSince() ? "running" : "died";
}
