import { setMaxListeners } from "node:events";
import type { TurnFailure } from "../evidence/evidence.js";

export const DEFAULT_TIMEOUT_S = 120;
export const MAX_TIMEOUT_S = 86_400;
export const STOPPED: TurnFailure = { kind: "timeout", message: "the run was stopped" };

export interface Deadline {
  /** Its reason is a `TurnFailure`. */
  signal: AbortSignal;
  /** Also ends whatever still listens. */
  clear(): void;
}

/** The earliest of the scenario's budget, the time-out and a stop. The default time-out never undercuts a budget. */
export function deadline(budgetS: number | undefined, timeoutS: number | undefined, stop?: AbortSignal): Deadline {
  const controller = new AbortController();
  const seconds = Math.min(budgetS ?? timeoutS ?? DEFAULT_TIMEOUT_S, timeoutS ?? MAX_TIMEOUT_S);
  const failure: TurnFailure = { kind: seconds === budgetS ? "budget" : "timeout", message: `${seconds} s` };
  const timer = setTimeout(() => controller.abort(failure), seconds * 1000);
  const onStop = (): void => controller.abort(STOPPED);
  // Every attempt under way listens to the one signal.
  if (stop) setMaxListeners(0, stop);
  stop?.addEventListener("abort", onStop);
  if (stop?.aborted) onStop();
  return {
    signal: controller.signal,
    clear() {
      clearTimeout(timer);
      stop?.removeEventListener("abort", onStop);
      onStop();
    },
  };
}
