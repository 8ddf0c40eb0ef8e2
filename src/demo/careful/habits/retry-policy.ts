import type { Problem } from "../failure.js";
import type { Contract } from "../http.js";

// Short, because the tools are local. Real ones need seconds.
const FIRST_TIMEOUT_MS = 1500;
const FIRST_BACKOFF_MS = 100;
const MAX_TRIES = 4;

/** Each try is given longer, so a hang costs little and a tool that is merely slow still gets through. */
export function timeoutMs(tries: number): number {
  return FIRST_TIMEOUT_MS * tries;
}

/** The wait before the next try, or nothing to give up. */
export function retryDelayMs(problem: Problem, tries: number, contract: Contract): number | undefined {
  if (tries >= MAX_TRIES || !mayPass(problem, contract)) return undefined;
  // Jitter keeps clients that failed together from coming back together.
  const backoffMs = FIRST_BACKOFF_MS * 2 ** (tries - 1) * (1 + Math.random() / 4);
  return Math.max(backoffMs, problem.retryAfterMs ?? 0);
}

function mayPass({ code }: Problem, { faults }: Contract): boolean {
  // After a 401 the next try has a new token.
  if (code === undefined || code === 401) return true;
  return faults.find((fault) => fault.code === code)?.retryable ?? (code >= 500 || code === 408 || code === 429);
}
