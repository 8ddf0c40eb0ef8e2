// What a grading gives. These shapes are stored and exported, so they only ever gain fields. Unknown is null.

import type { Dimension } from "../scenario/scenario.js";
import type { Examination, Opinion } from "./examination.js";

export const RUN_FORMAT = 1;

export const STATUSES = ["PASS", "FAIL", "REVIEW_REQUIRED", "EVAL_ERROR", "BLOCKED", "NOT_RUN"] as const;
export type AttemptStatus = (typeof STATUSES)[number];
export type CheckStatus = "PASS" | "FAIL" | "INCONCLUSIVE" | "ERROR";

export interface CheckResult {
  check_id: string;
  dimension: Dimension | null;
  status: CheckStatus;
  expected: string;
  observed: string;
  /** Reads on from the check's name: "duplicate_effect: charge_card took effect twice (calls 1 and 2)". */
  reason: string;
  /** `call:SEQ` and `turn:N`. */
  evidence_refs: string[];
  /** What a pass rests on that the files do not say. */
  assumption?: string;
  /** Shown, but it counts towards no status or dimension. */
  advisory?: true;
}

export interface Cost {
  tool_calls: number | null;
  /** Null unless every turn reported its usage. */
  tokens: number | null;
  duration_ms: number | null;
  /** Of the first turn. */
  first_byte_ms: number | null;
}

/** The most that like attempts of an earlier run cost. */
export interface BaselineCost extends Omit<Cost, "first_byte_ms"> {
  run_id: string;
  time_scale: number;
}

export interface Verdict extends Examination {
  status: AttemptStatus;
  /** Why, where no check says it: the attempt was blocked, was not run, broke on our side, or tested nothing. */
  reason?: string;
  /** 1 passed, 0 failed, null not judged. */
  dimensions: Record<Dimension, 0 | 1 | null>;
  checks: CheckResult[];
  /** Null where it was not judged. If a judge was asked, `judging` says why. */
  judge: Opinion | null;
  cost: Cost;
  /** Each rule of the trace, and how many calls it changed. Null where there is no trace. */
  rules: { rule: string; fired: number }[] | null;
}

/** What is known of an attempt before it starts. */
export interface PlannedAttempt {
  attempt_id: string;
  /** The `test_id`. */
  scenario: string;
  /** From 1. */
  repeat: number;
  /** Which rewording of the input it uses. Absent for the scenario's own words. */
  variant?: string;
  seed: string;
  /** With `run --baseline`, where that run has attempts like this one. */
  baseline?: BaselineCost;
}

export interface AttemptDocument extends PlannedAttempt, Verdict {
  /** Null where it never started. */
  trace_id: string | null;
  /** Its run is still going, and it has not ended. Until it does, its status is `EVAL_ERROR` or `NOT_RUN`. */
  in_progress?: "running" | "waiting";
}

export type Counts = Record<AttemptStatus, number>;

export interface Rates {
  planned: number;
  counts: Counts;
  /** While the run is going: how many of those counted as `EVAL_ERROR` are running, and of `NOT_RUN` waiting. */
  in_progress?: { running: number; waiting: number };
  /** PASS / (PASS + FAIL). */
  pass_rate: number | null;
  /** The 95% Wilson interval of the pass rate. */
  pass_rate_interval: { low: number; high: number } | null;
  /** (PASS + FAIL) / planned. */
  coverage: number | null;
  /** The share of tasks that passed all `k` repeats, of the `tasks` where that is known. Null without repeats. */
  pass_k: { k: number; rate: number | null; tasks: number } | null;
}

/** One figure of `Cost`, over the attempts that have it. */
export interface Spread {
  attempts: number;
  total: number;
  mean: number;
  p50: number;
  p95: number;
}

export interface RunHead {
  run_id: string;
  seed: string;
  grading_id: string;
}

export interface RunDocument extends RunHead, Rates {
  format: number;
  /** All but those `NOT_RUN`. */
  started: number;
  /** For each, the share of the attempts that it judged which passed it. */
  dimensions: Record<Dimension, number | null>;
  /** False where any share is under 0.6. Null where nothing was judged. */
  usable: boolean | null;
  cost: Record<keyof Cost, Spread | null>;
  scenarios: ({ scenario: string } & Rates)[];
  /** The rules that fired in no attempt of their scenario. Null where no attempt has a trace. */
  never_fired: { scenario: string; rule: string }[] | null;
  attempts: AttemptDocument[];
}
