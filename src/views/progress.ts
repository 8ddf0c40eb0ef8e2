// An attempt that is under way, or still to come, has the status that it would keep if its run died now. People are shown what it is.
import type { ArchivedRun } from "../evidence/archive.js";
import type { AttemptDocument, AttemptStatus, Rates } from "../evidence/documents.js";
import type { Standing } from "../statistics/comparison/compare.js";

export type ShownStatus = AttemptStatus | "RUNNING" | "WAITING";
export type RunState = Pick<Rates, "counts" | "in_progress"> & Pick<ArchivedRun, "died_at">;

export function shownStatus({ status, in_progress }: Pick<AttemptDocument, "status" | "in_progress">): ShownStatus {
  return in_progress ? (in_progress === "running" ? "RUNNING" : "WAITING") : status;
}

export function shownCounts({ counts, in_progress }: RunState): [ShownStatus, number][] {
  const { running = 0, waiting = 0 } = in_progress ?? {};
  const { NOT_RUN, ...ended } = { ...counts, EVAL_ERROR: counts.EVAL_ERROR - running };
  const rest = in_progress ? { RUNNING: running, WAITING: waiting } : { NOT_RUN };
  return Object.entries({ ...ended, ...rest }) as [ShownStatus, number][];
}

export function stillToEnd({ in_progress }: Pick<Rates, "in_progress">): number {
  return in_progress ? in_progress.running + in_progress.waiting : 0;
}

/** Why a run lacks some of its attempts, if it does. */
export function unfinishedAs({ counts, in_progress, died_at }: RunState): "running" | "died" | "stopped" | undefined {
  if (in_progress) return "running";
  if (died_at) return "died";
  return counts.NOT_RUN > 0 ? "stopped" : undefined;
}

/** Reads on from "This run" or "The candidate". Nothing for a run that came to its end. */
export function progressWords(run: RunState): string | undefined {
  const { counts, in_progress, died_at } = run;
  const planned = Object.values(counts).reduce((sum, count) => sum + count, 0);
  if (in_progress) {
    const { running, waiting } = in_progress;
    return `is in progress: ${planned - running - waiting} of ${planned} done, ${running} running, ${waiting} waiting`;
  }
  const left = `${counts.NOT_RUN} of ${planned} not begun`;
  if (died_at) return `died with ${left}. Its last sign of life was at ${died_at.slice(0, 19).replace("T", " ")} UTC`;
  return counts.NOT_RUN > 0 ? `ended early, with ${left}` : undefined;
}

/** "2/3", "2/3 (4 to come)", or "7 to come" before any has ended. */
export function passedOf(
  { passed, attempts, to_come = 0 }: Pick<Standing, "passed" | "attempts" | "to_come">,
  word = "",
): string {
  if (to_come > 0 && to_come === attempts) return `${to_come} to come`;
  return `${passed}/${attempts - to_come}${word}${to_come > 0 ? ` (${to_come} to come)` : ""}`;
}
