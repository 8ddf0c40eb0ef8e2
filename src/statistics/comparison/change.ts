// When two sets of attempts are evidence of a change.
import { plural } from "../../core/words.js";
import type { AttemptDocument } from "../../evidence/documents.js";
import { chanceOfGap, type Sample } from "../fisher.js";
import { drawsOf, type SetupDifference } from "./conditions.js";

/** In the order in which they are reported. */
export const CHANGES = ["regressed", "undecided", "fixed", "unchanged"] as const;
export type Shift = (typeof CHANGES)[number];

export interface Decision {
  change: Shift;
  reason: string;
}

/** In each direction, so 5% in all. */
const CHANCE_ALLOWED = 0.025;
/** Where one of these differs, another outcome need not be the agent's doing. */
const OTHER_TEST: SetupDifference["in"][] = ["scenario", "profile", "checks"];

type Attempts = readonly AttemptDocument[];

export function decide(before: Attempts, after: Attempts, differences: SetupDifference[]): Decision {
  const undecided = (reason: string): Decision => ({ change: "undecided", reason });
  const differs = (kind: SetupDifference["in"]): boolean => differences.some((difference) => difference.in === kind);
  const all = [...before, ...after];
  const unjudged = all.length - countOf(all, "PASS") - countOf(all, "FAIL");
  if (countOf(all, "PASS") === all.length) return { change: "unchanged", reason: "every attempt passed" };
  if (countOf(all, "FAIL") === all.length) return { change: "unchanged", reason: "every attempt failed" };
  if (unjudged === 0 && outcomesOf(before) === outcomesOf(after))
    return { change: "unchanged", reason: "each seed ended the same way" };

  const judgeCounts = all.some(
    ({ checks, judge }) => judge?.answers.length || checks.some(({ check_id }) => check_id === "judge"),
  );
  const other = [...OTHER_TEST, ...(judgeCounts ? (["judge"] as const) : [])].filter(differs);
  if (other.length > 0) return undecided(`the two were not given the same test: ${other.join(", ")}`);

  for (const [change, better, worse] of [
    ["regressed", before, after],
    ["fixed", after, before],
  ] as const) {
    // An attempt that was not judged counts against the change, whichever way that is.
    const high: Sample = { passed: countOf(better, "PASS"), of: better.length };
    const low: Sample = { passed: worse.length - countOf(worse, "FAIL"), of: worse.length };
    const chance = chanceOfGap(high, low);
    const pValue = 2 * chance < 0.001 ? "p < 0.001" : `p = ${(2 * chance).toFixed(3)}`;
    if (chance <= CHANCE_ALLOWED) return { change, reason: `too wide a gap for chance (two-sided ${pValue})` };
    if (high.passed === high.of && low.passed === 0 && !differs("seeds"))
      return { change, reason: `every attempt turned, of only ${plural(Math.min(high.of, low.of), "pair")}` };
  }
  const toCome = all.filter(({ in_progress }) => in_progress).length;
  if (toCome > 0) return undecided(`${plural(toCome, "attempt")} still to come`);
  if (unjudged > 0) return undecided(`${plural(unjudged, "attempt")} could not be judged`);
  return undecided(
    differs("seeds")
      ? "the seeds differ, so the faults may explain it. Use the same --seed and --repeat"
      : "results vary, and chance may explain the gap. Raise --repeat",
  );
}

function countOf(attempts: Attempts, wanted: "PASS" | "FAIL"): number {
  return attempts.filter(({ status }) => status === wanted).length;
}

function outcomesOf(attempts: Attempts): string {
  return String(attempts.map((attempt) => drawsOf(attempt) + attempt.status).sort());
}
