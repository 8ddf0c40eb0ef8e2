import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.js";
import type { Observer } from "../sandbox/sandbox.js";
import type { Store } from "../store/store.js";
import { DEFAULT_IDLE_S } from "./host.js";

export interface RetentionOptions {
  keepDays?: number;
  keepMb?: number;
  idleS?: number;
}

export const DAY_MS = 86_400_000;
const MIN_REST_MS = 2000;
/** A round reads the whole store, so the rest after it grows with the time that it took. */
const REST_TIMES_WORK = 10;
const MAX_REST_MS = 600_000;

/** Prunes in rounds until it is stopped. A trouble is told once, and not again until it has been over. */
export async function keepPruned(
  store: Store,
  { keepDays, keepMb, idleS = DEFAULT_IDLE_S }: RetentionOptions,
  observer: Observer,
  stop: AbortSignal,
): Promise<void> {
  if (keepDays === undefined && keepMb === undefined) return;
  const retention = {
    maxAgeMs: keepDays && keepDays * DAY_MS,
    maxBytes: keepMb && keepMb * 2 ** 20,
    idleMs: idleS * 1000,
  };
  const overfull = `the store is over --keep-mb ${keepMb}, and all that is left is in use, reviewed, or the evidence of an issue`;
  for (let told: string | undefined; !stop.aborted; ) {
    const startedMs = Date.now();
    const trouble = await store.retain(retention).then(
      (fits) => (fits ? undefined : overfull),
      (error) => `could not prune the store: ${messageOf(error)}`,
    );
    if (trouble && trouble !== told && !stop.aborted) observer.notice(trouble);
    told = trouble;
    const restMs = Math.min(MAX_REST_MS, MIN_REST_MS + REST_TIMES_WORK * (Date.now() - startedMs));
    await sleep(restMs, 0, { signal: stop }).catch(() => {});
  }
}
