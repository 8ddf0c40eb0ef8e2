import { isMisbehaviour } from "../checks/cause.js";
import type { Check } from "../checks/check.js";
import { gradeAttempt } from "../checks/grade.js";
import { UserError } from "../core/errors.js";
import type { CheckResult } from "../evidence/documents.js";
import type { Evidence } from "../evidence/evidence.js";
import type { Scenario } from "../scenario/scenario.js";
import { gradeCalls } from "./bare-trace.js";
import type { Reduced } from "./documents.js";
import { pin } from "./pinning.js";
import { CONTROL } from "./plan.js";
import { recordingOf } from "./recording.js";
import { minimise } from "./reduction.js";
import { lenient, undisturbed, unmetIn, withLimit, without, withPatience } from "./task.js";
import { failuresOf, type RunAttempt, type Trial, Trials, untilHalted } from "./trials.js";

export interface SearchOptions {
  /** In attempts. */
  budget: number;
  timeoutS?: number;
  /** The user's own. */
  checks?: readonly Check[];
}

/** The failure of a recorded attempt that is to be shrunk. */
export interface ShrinkTarget {
  evidence: Evidence;
  symptom: string;
  check: CheckResult;
}

/** A bug that shows half of the time is missed by so many tries once in 256. */
const TRIES_TO_REPRODUCE = 8;
const CONTROLS_WHERE_ONE_FAILED = 3;

/** The check named, or else the most telling one that failed. Evidence with no turns is judged by its calls alone. */
export function targetIn(
  recorded: Evidence,
  { check: checkId, checks: own }: { check?: string; checks?: readonly Check[] } = {},
): ShrinkTarget {
  const evidence = timeoutAsHang(recorded);
  const checks = evidence.turns.length > 0 ? gradeAttempt(evidence, own).checks : gradeCalls(evidence.trace, own);
  const failures = [...failuresOf(checks, evidence.turns)];
  const [symptom, check] = failures.find(([, { check_id }]) => (checkId ?? check_id) === check_id) ?? [];
  if (symptom && check) return { evidence, symptom, check };
  const others = failures.map(([, { check_id }]) => check_id).join(", ");
  throw new UserError(
    others
      ? `${checkId} did not fail in this trace. These did: ${others}`
      : "no check fails in this trace, so there is nothing to shrink. toolquake show --clusters lists those that fail",
  );
}

/** `task` is the scenario as it holds with no disturbance, for the regression test, and `from` how many there were. */
export async function shrink(
  { evidence, symptom, check }: ShrinkTarget,
  { budget, timeoutS }: SearchOptions,
  runAttempt: RunAttempt,
): Promise<Reduced & { task: Scenario; from: number }> {
  const misbehaved = isMisbehaviour(check);
  // A scenario's expectations may count on its interruption, so where they are what failed, it must stay.
  const expected = !misbehaved || symptom === "false_success state";
  const clean = undisturbed(evidence.scenario, expected);
  let task = misbehaved ? lenient(clean) : clean;
  const trials = new Trials(withLimit(task, timeoutS), evidence.trace.seed, budget, runAttempt);
  const recording = recordingOf(evidence, task);
  const plan = pin(recording, recording.disturbances);

  const seen: { unaided?: Trial; again?: Trial } = {};
  const halted = await untilHalted(async () => {
    const control = await trials.runUntilGraded(CONTROL);
    if (!expected) task = without(task, unmetIn(control.verdict));
    trials.base = withPatience(trials.base, control.verdict, (2 * (evidence.turns.at(-1)?.ended_ms ?? 0)) / 1000);
    if (recording.disturbances.length === 0) seen.unaided = await trials.provoke(CONTROL, symptom, TRIES_TO_REPRODUCE);
    else if (await failsUnaided(trials, symptom, control)) seen.unaided = control;
    else seen.again = await trials.provoke(plan, symptom, TRIES_TO_REPRODUCE);
  });
  const from = recording.disturbances.length;
  if (seen.again) return { ...(await minimise(trials, symptom, seen.again)), task, from };

  const control = trials.count(CONTROL, symptom);
  const facts = { symptom, check, control, attempts: trials.attempts, task, from };
  if (seen.unaided)
    return { ...facts, status: "no_fault_needed", plan: CONTROL, trial: seen.unaided, reproduced: control };
  const doubt = halted ?? "the failure did not come again";
  return { ...facts, status: "inconclusive", doubt, plan, reproduced: trials.count(plan, symptom) };
}

async function failsUnaided(trials: Trials, symptom: string, first: Trial): Promise<boolean> {
  if (!first.failures.has(symptom)) return false;
  while (trials.count(CONTROL, symptom).of < CONTROLS_WHERE_ONE_FAILED) await trials.run(CONTROL);
  return trials.count(CONTROL, symptom).failed > 1;
}

/** A run only doubts an attempt that `--timeout-s` ended. To shrink it is to call it a hang, under that same limit. */
function timeoutAsHang(evidence: Evidence): Evidence {
  const cut = evidence.turns.find(({ failure }) => failure?.kind === "timeout");
  if (!cut) return evidence;
  const turns = evidence.turns.map((turn) =>
    turn.failure?.kind === "timeout" ? { ...turn, failure: { ...turn.failure, kind: "budget" as const } } : turn,
  );
  return { ...evidence, turns, scenario: withLimit(evidence.scenario, Math.max(1, Math.round(cut.ended_ms / 1000))) };
}
