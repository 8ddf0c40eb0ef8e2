import { runInNewContext } from "node:vm";
import { orUndefined } from "../core/errors.js";

export const MAX_MATCH_S = 3;

/** Undefined where it ran out of time: a pattern such as (a+)+ can take years over one answer. */
export function matchesInTime(pattern: RegExp, text: string): boolean | undefined {
  return orUndefined(() => runInNewContext("pattern.test(text)", { pattern, text }, { timeout: MAX_MATCH_S * 1000 }));
}
