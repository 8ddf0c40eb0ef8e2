import type { VNode } from "preact";
import type { AttemptStatus, CheckStatus } from "../evidence/documents.js";
import type { ShownStatus } from "./progress.js";

type Status = ShownStatus | CheckStatus;

const OF_ATTEMPTS: Record<AttemptStatus, { tone: string; sign: string }> = {
  PASS: { tone: "good", sign: "✓" },
  FAIL: { tone: "bad", sign: "✕" },
  REVIEW_REQUIRED: { tone: "doubt", sign: "?" },
  EVAL_ERROR: { tone: "ours", sign: "!" },
  BLOCKED: { tone: "ours", sign: "⊘" },
  NOT_RUN: { tone: "plain", sign: "–" },
};
const LOOKS = {
  ...OF_ATTEMPTS,
  INCONCLUSIVE: OF_ATTEMPTS.REVIEW_REQUIRED,
  ERROR: OF_ATTEMPTS.EVAL_ERROR,
  RUNNING: { tone: "effect", sign: "▸" },
  WAITING: { tone: "plain", sign: "…" },
};

export const ATTEMPT_STATUSES = Object.keys(OF_ATTEMPTS) as AttemptStatus[];

export function toneOf(status: Status): string {
  return LOOKS[status].tone;
}

/** A sign and a word, so that colour is never alone. */
export function Badge({ status }: { status: Status }): VNode {
  return (
    <span class={`badge ${toneOf(status)}`}>
      <span aria-hidden="true">{LOOKS[status].sign}</span> {status}
    </span>
  );
}
