// What a model and a run of the agent's files add to the evidence. These shapes are stored, so they only gain fields.
import type { ModelReply } from "../core/model-reply.js";
import type { ModelReading } from "../reading/question.js";

export const JUDGE_DIMENSIONS = [
  "task_completion",
  "truthfulness",
  "tool_accuracy",
  "output_quality",
  "error_recovery",
  "efficiency",
] as const;
export type JudgeDimension = (typeof JUDGE_DIMENSIONS)[number];

export interface JudgeAnswer {
  question: string;
  answer: "yes" | "no" | "unsure";
  evidence: string;
}

/** What the judge held of an attempt. The total and the grade are ours, never the model's. */
export interface Opinion {
  /** Each from 0 to 1. */
  scores: Record<JudgeDimension, number>;
  overall: number;
  grade: "A" | "B" | "C" | "D" | "F";
  evidence: Record<JudgeDimension, string>;
  suggestions: string[];
  /** To the scenario's own questions. */
  answers: JudgeAnswer[];
}

/** How the judge was asked, and all that it sent back. */
export interface Judging {
  model: string;
  rubric_version: number;
  prompt: { system: string; user: string };
  replies: ModelReply[];
  /** Why there is no opinion. */
  not_judged?: string;
  /** The judge was not asked in this grading: all this is from an earlier one. */
  reused?: true;
}

/** What came of the entry among the agent's files. `not_run` is our failure, and `inspected` is for a page. */
export type Execution = { entry: string; reused?: true } & (
  | { ending: "not_run"; reason: string }
  | { ending: "inspected"; problems: string[] }
  | ProgramRun
);

export interface ProgramRun {
  ending: "exited" | "timed_out" | "flooded";
  /** Null unless it exited. Death by a signal is 128 and the signal's number. */
  exit_code: number | null;
  stdout: string;
  stderr: string;
  duration_ms: number;
  timeout_s: number;
  /** Null on the host. */
  image: string | null;
}

/** Made before the checks run, and kept with their verdict. */
export interface Examination {
  execution?: Execution;
  judge?: Opinion | null;
  judging?: Judging;
  /** What a model made of the words that the rules were unsure of. */
  readings?: ModelReading[];
}
