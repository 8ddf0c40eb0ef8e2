// The words in which checks report.

import type { Call } from "../core/trace.js";
import { listed } from "../core/words.js";
import type { CheckStatus } from "../evidence/documents.js";
import type { Turn } from "../evidence/evidence.js";
import { WORST_CHECK_FIRST } from "../evidence/order.js";
import type { Finding } from "./check.js";

const MAX_REFS = 20;
const MAX_LISTED = 5;

type MakeFinding = (observed: string, evidence?: readonly (Call | Turn)[], reason?: string) => Finding;

/** The ways in which a check of this expectation can end. The reason is what was observed, unless it is given. */
export function expecting(expected: string): Record<"pass" | "fail" | "unsure" | "error", MakeFinding> {
  const as =
    (status: CheckStatus): MakeFinding =>
    (observed, evidence = [], reason = observed) => ({
      status,
      expected,
      observed,
      reason,
      evidence_refs: evidence
        .slice(0, MAX_REFS)
        .map((item) => ("seq" in item ? `call:${item.seq}` : `turn:${item.turn}`)),
    });
  return { pass: as("PASS"), fail: as("FAIL"), unsure: as("INCONCLUSIVE"), error: as("ERROR") };
}

/** Ends a reason that rests on a model's reading. */
export function readBy({ reader }: { reader?: string }): string {
  return reader === undefined ? "" : ` (as read by ${reader})`;
}

/** The first of those that would decide an attempt's status. */
export function worstOf(findings: readonly Finding[]): Finding | undefined {
  return WORST_CHECK_FIRST.map((rank) => findings.find(({ status }) => status === rank)).find(Boolean);
}

/** "call 2", "calls 1 and 2", "calls 1, 2, 3, 4, 5 and 9 more". */
export function callList(calls: readonly Call[]): string {
  const named = calls.slice(0, MAX_LISTED).map(({ seq }) => String(seq));
  if (calls.length > MAX_LISTED) named.push(`${calls.length - MAX_LISTED} more`);
  return `${named.length === 1 ? "call" : "calls"} ${listed(named)}`;
}
