import type { CheckResult } from "../evidence/documents.js";
import type { Count } from "./odds.js";
import type { FaultPlan } from "./plan.js";
import type { Trial } from "./trials.js";

/** What a reduction comes to. */
export interface Reduced {
  status: "proved" | "confirmed" | "inconclusive" | "no_fault_needed";
  /** Why it is inconclusive, or else why it may need fewer faults. */
  doubt?: string;
  symptom: string;
  check: CheckResult;
  plan: FaultPlan;
  /** An attempt that failed so. Absent where none of this search did. */
  trial?: Trial;
  /** Of the fresh attempts under the plan. */
  reproduced: Count;
  /** Of the attempts with no disturbance. */
  control: Count;
  /** How many the whole search had taken by then. */
  attempts: number;
}

/** How a search stands at one moment. */
export interface Snapshot {
  stage: string;
  findings: (Reduced & { scenario?: string })[];
}

// The shapes below are printed by `--json`, so they only ever gain fields.

export interface SearchFinding
  extends FaultPlan,
    Pick<Reduced, "status" | "doubt" | "reproduced" | "control" | "attempts"> {
  check_id: string;
  reason: string;
  /** Null where the failure never came again, or needs no fault. */
  scenario_file: string | null;
  /** Of the stored attempt that shows it. */
  trace_id: string | null;
  /** From `explore`: its scenario, the attempt that first showed it, and other plans that failed from the same cause. */
  scenario?: string;
  found_at?: number;
  also?: FaultPlan[];
}

export interface ScenarioPlan extends FaultPlan {
  scenario: string;
}

/** A plan that did not end well, and is no finding. */
export interface Aside extends ScenarioPlan {
  reason: string;
}

/** What a dry run expects of the search. */
export interface Forecast {
  /** Those that are known before any is tried. */
  plans: ScenarioPlan[];
  attempts: number;
  duration_ms: number;
  /** Null where the control's are not known. */
  tokens: number | null;
}

export interface SearchFacts {
  /** For `--resume`. */
  search_id: string;
  /** How many replies came from the control's record, and how many from the model. */
  model_requests: { reused: number; live: number };
  forecast?: Forecast;
}

export interface ScenarioControl {
  scenario: string;
  /** Nothing is explored unless it passed. */
  control: { status: "PASS" | "FAIL" | "NOT_JUDGED"; reasons: string[] };
  /** The scenario's own expectations that hold only under its own faults, and so were left out. */
  expectations_dropped: string[];
  /** Present where the control passed without a call, so that there was none to break. */
  made_no_call?: true;
}

/** With several scenarios, `scenario` lists their ids and `control` is the worst of theirs. */
export interface Exploration<Each = SearchFinding> extends ScenarioControl, SearchFacts {
  scenarios: ScenarioControl[];
  seed: string;
  attempts: number;
  /** False where an attempt could not be judged, or the search was stopped. */
  judged: boolean;
  findings: Each[];
  /** The agent left the task undone, and said so. */
  gave_up: Aside[];
  /** Some other check failed or was in doubt. */
  unsettled: Aside[];
  not_tried: { what: string; count: number; why: string }[];
  /** Of the first stage's plans that always passed: the fewest tries that any had, and the rate that those could miss. */
  could_miss: { what: string; plans: number; tries: number; rate_under: number }[];
}
