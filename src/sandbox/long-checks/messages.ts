// What passes between a live trace and its engine in the thread for long checks.
import type { Answer, Question } from "../../core/engine/answerer.js";
import type { SentError } from "../../core/errors.js";
import type { Call, Change, TraceHead } from "../../core/trace.js";
import type { CallRequest } from "../../core/wire.js";

/** A call to admit, or with an `answer` or a `refusal`, one to finish. All the calls before it are in the record. */
export interface EngineStep {
  /** Tells this live trace from others of its id, which may have got ahead of the record. */
  key: number;
  head: Omit<TraceHead, "setup" | "pins">;
  /** By their digests in the store. */
  setups: { ofTrace: string; ofSandbox: string };
  modelRepliesFrom?: string;
  request: CallRequest;
  answer?: Answer;
  refusal?: SentError;
}

/** A question, without what the live trace has too. */
export interface SentQuestion extends Pick<Question, "request" | "faults" | "recorded" | "mismatch"> {
  stamp?: Pick<Question["scope"], "input" | "id" | "now">;
  /** The changes to the state from this one on, and those that would then make it stale. */
  history?: { from: number; changes: Change[]; undone?: Change[] };
}

export interface EngineStepTaken {
  /** It lacks its `arguments` where they are the request's. There is none where the record has an answer already. */
  call?: Omit<Call, "arguments"> & Partial<Pick<Call, "arguments">>;
  /** Where the call is unanswered. */
  question?: SentQuestion;
}
