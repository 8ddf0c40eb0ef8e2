import type { VNode } from "preact";
import type { AttemptStatus, CheckStatus } from "../evidence/documents.js";

type Status = AttemptStatus | CheckStatus;

const LOOKS: Record<Status, { tone: string; sign: string }> = {
  PASS: { tone: "good", sign: "✓" },
  FAIL: { tone: "bad", sign: "✕" },
  REVIEW_REQUIRED: { tone: "doubt", sign: "?" },
  INCONCLUSIVE: { tone: "doubt", sign: "?" },
  EVAL_ERROR: { tone: "ours", sign: "!" },
  ERROR: { tone: "ours", sign: "!" },
  BLOCKED: { tone: "ours", sign: "⊘" },
  NOT_RUN: { tone: "plain", sign: "–" },
};

export const ATTEMPT_STATUSES: AttemptStatus[] = [
  "PASS",
  "FAIL",
  "REVIEW_REQUIRED",
  "EVAL_ERROR",
  "BLOCKED",
  "NOT_RUN",
];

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
