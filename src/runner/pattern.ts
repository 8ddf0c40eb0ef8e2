import { runInNewContext } from "node:vm";

export const MAX_MATCH_S = 3;

/** Undefined where it ran out of time: a pattern such as (a+)+ can take years over one answer. */
export function matchesInTime(pattern: RegExp, text: string): boolean | undefined {
  try {
    return runInNewContext("pattern.test(text)", { pattern, text }, { timeout: MAX_MATCH_S * 1000 });
  } catch {
    return undefined;
  }
}
