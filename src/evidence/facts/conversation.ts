import { type Named, selects } from "../../core/profile/selector.js";
import type { Evidence, Turn } from "../evidence.js";

/** The user's turn during which this call arrived, and the interruption of that turn if there was one. */
export function turnsAround({ turns }: Evidence, seq = Number.POSITIVE_INFINITY): Turn[] {
  const start = turns.findLastIndex(({ kind, calls_at_start }) => kind !== "interrupt" && calls_at_start < seq);
  const own = turns.slice(Math.max(start, 0), start + 2);
  return own.filter(({ kind }, index) => index === 0 || kind === "interrupt");
}

/** What the user was told in these turns, in the order in which they heard it. Null where nothing was answered. */
export function answerIn(turns: readonly Turn[]): string | null {
  const answers = turns.toSorted((a, b) => a.ended_ms - b.ended_ms).flatMap(({ answer }) => answer?.final ?? []);
  return answers.length > 0 ? answers.join("\n") : null;
}

/** The turns that report on these calls, or else the closing ones. */
export function turnsReporting(evidence: Evidence, calls: readonly { seq: number }[]): Turn[] {
  return calls.length === 0
    ? turnsAround(evidence)
    : [...new Set(calls.flatMap(({ seq }) => turnsAround(evidence, seq)))];
}

export function interruption({ turns }: Evidence): Turn | undefined {
  return turns.find(({ kind }) => kind === "interrupt");
}

/** Whether the user interrupted, and forbade this tool. */
export function isCancelled(evidence: Evidence, tool: Named): boolean {
  const cancels = evidence.scenario.interrupt?.cancels ?? [];
  return interruption(evidence) !== undefined && cancels.some((selector) => selects(selector, tool));
}

/** Whether the call came when the agent had given its last answer. */
export function cameLate({ seq }: { seq: number }, turns: readonly Turn[]): boolean {
  return turns.length > 0 && turns.every(({ answer, calls_at_end }) => answer !== null && calls_at_end < seq);
}
