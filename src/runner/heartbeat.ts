import { BEAT_EVERY_MS } from "../store/liveness.js";

/** Beats as the work begins and for as long as it lasts, so that other processes can tell it from work that was killed. */
export async function withHeartbeat<T>(beat: () => Promise<unknown>, work: () => Promise<T>): Promise<T> {
  let beating: Promise<unknown> | undefined;
  const beatOnce = (): void => {
    // A store that fails is reported by the work's own writes.
    beating ??= beat()
      .catch(() => {})
      .finally(() => {
        beating = undefined;
      });
  };
  beatOnce();
  const timer = setInterval(beatOnce, BEAT_EVERY_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await beating;
  }
}
