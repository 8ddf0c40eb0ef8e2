import { setTimeout as sleep } from "node:timers/promises";

export interface RetryPolicy<Reply> {
  /** The first one included. */
  tries: number;
  /** The wait before the next try, or nothing where this reply is final. `nth` counts from 1. */
  waitMs(reply: Reply, nth: number): number | undefined;
  signal?: AbortSignal;
}

/** Nobody should sit through a longer wait for one request. */
export const MAX_RETRY_WAIT_MS = 60_000;

/** Gives the last reply, which is a bad one where the tries ran out, the wait would be too long or the signal came. */
export async function withRetries<Reply>(
  send: (nth: number) => Promise<Reply>,
  policy: RetryPolicy<Reply>,
): Promise<Reply> {
  const { tries, signal } = policy;
  for (let nth = 1; ; nth++) {
    const reply = await send(nth);
    const waitMs = policy.waitMs(reply, nth);
    if (waitMs === undefined || waitMs > MAX_RETRY_WAIT_MS || nth === tries) return reply;
    await sleep(waitMs, undefined, { signal }).catch(() => {});
    if (signal?.aborted) return reply;
  }
}
