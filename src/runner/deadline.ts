import { setMaxListeners } from "node:events";
import type { TurnFailure } from "../evidence/evidence.js";

export const DEFAULT_TIMEOUT_S = 120;
export const MAX_TIMEOUT_S = 86_400;
export const STOPPED: TurnFailure = { kind: "timeout", message: "the run was stopped" };

export interface Deadline {
  /** Its reason is a `TurnFailure`. */
  signal: AbortSignal;
  /** The time that this work takes is not counted. */
  paused<T>(work: () => Promise<T>): Promise<T>;
  /** Also ends whatever still listens. */
  clear(): void;
}

/** The earliest of the scenario's budget, the time-out and a stop. The default time-out never undercuts a budget. */
export function deadline(budgetS: number | undefined, timeoutS: number | undefined, stop?: AbortSignal): Deadline {
  const controller = new AbortController();
  const seconds = Math.min(budgetS ?? timeoutS ?? DEFAULT_TIMEOUT_S, timeoutS ?? MAX_TIMEOUT_S);
  const failure: TurnFailure = { kind: seconds === budgetS ? "budget" : "timeout", message: `${seconds} s` };
  const expireIn = (ms: number): NodeJS.Timeout => setTimeout(() => controller.abort(failure), ms);
  let [timer, endMs] = [expireIn(seconds * 1000), performance.now() + seconds * 1000];
  const onStop = (): void => controller.abort(STOPPED);
  // Every attempt under way listens to the one signal.
  if (stop) setMaxListeners(0, stop);
  stop?.addEventListener("abort", onStop);
  if (stop?.aborted) onStop();
  return {
    signal: controller.signal,
    paused(work) {
      const leftMs = Math.max(0, endMs - performance.now());
      clearTimeout(timer);
      return work().finally(() => {
        [timer, endMs] = [expireIn(leftMs), performance.now() + leftMs];
      });
    },
    clear() {
      clearTimeout(timer);
      stop?.removeEventListener("abort", onStop);
      onStop();
    },
  };
}
