import type { CheckResult } from "../evidence/documents.js";
import type { FaultPlan } from "./plan.js";
import type { Count, Trial } from "./trials.js";

/** What a reduction comes to. */
export interface Reduced {
  status: "confirmed" | "inconclusive" | "no_fault_needed";
  /** Why it is inconclusive. */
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
  /** From `explore`: the attempt that first showed it, and other plans that failed from the same cause. */
  found_at?: number;
  also?: FaultPlan[];
}

/** A plan that did not end well, and is no finding. */
export interface Aside extends FaultPlan {
  reason: string;
}

export interface Exploration<Each = SearchFinding> {
  scenario: string;
  seed: string;
  attempts: number;
  /** Nothing is explored unless it passed. */
  control: { status: "PASS" | "FAIL" | "NOT_JUDGED"; reasons: string[] };
  /** False where an attempt could not be judged, or the search was stopped. */
  judged: boolean;
  /** The scenario's own expectations that hold only under its own faults, and so were left out. */
  expectations_dropped: string[];
  findings: Each[];
  /** The agent left the task undone, and said so. */
  gave_up: Aside[];
  /** Some other check failed or was in doubt. */
  unsettled: Aside[];
  not_tried: { what: string; count: number; why: string }[];
}
