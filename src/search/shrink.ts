import { isMisbehaviour } from "../checks/cause.js";
import type { Check } from "../checks/check.js";
import { gradeAttempt } from "../checks/grade.js";
import { UserError } from "../core/errors.js";
import type { CheckResult } from "../evidence/documents.js";
import type { Evidence } from "../evidence/evidence.js";
import type { Scenario } from "../scenario/scenario.js";
import { Attempts, DRY_RUN, Halt, type RunAttempt, untilHalted } from "./attempts.js";
import { gradeCalls } from "./bare-trace.js";
import type { Reduced, SearchFacts, Snapshot } from "./documents.js";
import { forecastOf } from "./forecast.js";
import { countOf, MAX_TRIES } from "./odds.js";
import { pin } from "./pinning.js";
import { CONTROL } from "./plan.js";
import { recordingOf } from "./recording.js";
import { Reduction } from "./reduction.js";
import { lenient, undisturbed, unmetIn, withLimit, without, withPatience } from "./task.js";
import { failuresOf, type Trial, Trials } from "./trials.js";

export interface SearchOptions {
  /** In attempts. */
  budget: number;
  timeoutS?: number;
  /** The user's own. */
  checks?: readonly Check[];
  /** The id of the check to aim at. */
  check?: string;
  concurrency?: number;
  /** No attempt takes the control's model replies. */
  liveModel?: boolean;
  /** Only the control is run. */
  dryRun?: boolean;
  warn?(line: string): void;
  /** Is handed the way to ask, at any time, how the search stands. */
  watch?(snapshot: () => Snapshot): void;
}

/** The failure of a recorded attempt that is to be shrunk. */
export interface ShrinkTarget {
  evidence: Evidence;
  symptom: string;
  check: CheckResult;
}

/** About what it takes for a steady agent, beside those for each halving of the faults. */
const USUAL_ATTEMPTS = 12;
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
      : "no check fails in this trace, so there is nothing to shrink. If a judge or a reader failed it, give the same --judge-url or --reader. toolquake show --clusters lists those that fail",
  );
}

/** `task` is the scenario as it holds with no disturbance, for the regression test, and `from` how many there were. */
export type Shrunk = Reduced & Omit<SearchFacts, "search_id"> & { task: Scenario; from: number };

export async function shrink(
  { evidence, symptom, check }: ShrinkTarget,
  options: SearchOptions,
  runAttempt: RunAttempt,
): Promise<Shrunk> {
  const misbehaved = isMisbehaviour(check);
  // A scenario's expectations may count on its interruption, so where they are what failed, it must stay.
  const expected = !misbehaved || symptom === "false_success state";
  const clean = undisturbed(evidence.scenario, expected);
  let task = misbehaved ? lenient(clean) : clean;
  const attempts = new Attempts(options.budget, options.concurrency ?? 1, runAttempt);
  const trials = new Trials(withLimit(task, options.timeoutS), evidence.trace.seed, attempts, options);
  const recording = recordingOf(evidence, task);
  const [plan, from] = [pin(recording, recording.disturbances), recording.disturbances.length];

  const seen: { unaided?: Trial; again?: Trial } = {};
  const halted = await untilHalted(async () => {
    const control = await trials.runUntilGraded(CONTROL, { alone: true });
    if (!expected) task = without(task, unmetIn(control.verdict));
    trials.control = control;
    trials.base = withPatience(trials.base, control.verdict, (2 * (evidence.turns.at(-1)?.ended_ms ?? 0)) / 1000);
    if (options.dryRun) throw new Halt(DRY_RUN);
    options.watch?.(() => ({ stage: "bringing the failure about again", findings: [] }));
    if (from === 0) seen.unaided = await trials.provoke(CONTROL, symptom, MAX_TRIES);
    else if (await failsUnaided(trials, symptom, control)) seen.unaided = control;
    else seen.again = await trials.provoke(plan, symptom, MAX_TRIES);
  });
  const common = { task, from, model_requests: attempts.modelRequests };
  if (seen.again) {
    const reduction = new Reduction(trials, symptom, seen.again);
    options.watch?.(() => ({ stage: "shrinking and confirming", findings: [reduction.soFar()] }));
    return { ...(await reduction.work()), ...common };
  }

  const control = countOf(trials.failings(CONTROL, symptom));
  const facts = { symptom, check, control, attempts: attempts.made, ...common };
  if (seen.unaided)
    return { ...facts, status: "no_fault_needed", plan: CONTROL, trial: seen.unaided, reproduced: control };
  const other = trials.misbehaviourUnder(plan);
  const likely = Math.min(attempts.left, USUAL_ATTEMPTS + 2 * Math.ceil(Math.log2(from + 1)));
  return {
    ...facts,
    status: "inconclusive",
    doubt:
      halted ??
      `the failure did not come again${other ? `, though another did (${other.check_id}: ${other.reason})` : ""}`,
    plan,
    reproduced: { failed: 0, of: trials.triesOf(plan) },
    ...(halted === DRY_RUN && { forecast: forecastOf([{ trials, plan }], likely) }),
  };
}

async function failsUnaided(trials: Trials, symptom: string, first: Trial): Promise<boolean> {
  if (!first.failures.has(symptom)) return false;
  while (trials.triesOf(CONTROL) < CONTROLS_WHERE_ONE_FAILED) await trials.runAll([CONTROL], symptom);
  return countOf(trials.failings(CONTROL, symptom)).failed > 1;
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
