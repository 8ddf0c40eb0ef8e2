// The figures of a run and its calls, the same in the terminal and on a page.

import type { FiredFault } from "../core/profile/rule.js";
import type { Call } from "../core/trace.js";
import type { CheckResult, Cost, Rates, RunDocument } from "../evidence/documents.js";
import { stillToEnd } from "./progress.js";

export type RunTotals = Omit<RunDocument, "attempts">;

export interface Figure {
  name: string;
  value: string;
  note?: string;
}

/** Never rounds to 0% or 100% what is not. */
export function percent(share: number | null): string {
  if (share === null) return "n/a";
  const whole = Math.round(share * 100);
  if (whole === 100 && share < 1 - 1e-9) return ">99%";
  return whole === 0 && share > 1e-9 ? "<1%" : `${whole}%`;
}

/** Rounded down, so that a score never reads as the grade above its own. */
export function score(value: number): string {
  return (Math.floor(value * 100 + 1e-6) / 100).toFixed(2);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function faultName({ fault, ongoing, no_effect }: FiredFault): string {
  return `${fault}${ongoing ? ", ongoing" : no_effect ? ", no effect" : ""}`;
}

export function titleOf({ counts, planned, in_progress }: Pick<Rates, "counts" | "planned" | "in_progress">): string {
  if (in_progress) {
    const done = `${planned - stillToEnd({ in_progress })} of ${counted(planned, "attempt")} done`;
    return counts.FAIL > 0 ? `${done}, and ${counts.FAIL} failed so far` : done;
  }
  if (counts.FAIL > 0) return `${counts.FAIL} of ${counted(planned, "attempt")} failed`;
  const unjudged = planned - counts.PASS;
  return `${counts.PASS} of ${counted(planned, "attempt")} passed${unjudged > 0 ? `, and ${unjudged} could not be judged` : ""}`;
}

export function rateFigures({ pass_rate, pass_rate_interval: interval, coverage, pass_k }: Rates): Figure[] {
  const note = pass_k && interval ? `95% CI ${percent(interval.low)} to ${percent(interval.high)}` : undefined;
  return [
    { name: "pass rate", value: percent(pass_rate), note },
    { name: "coverage", value: percent(coverage) },
    ...(pass_k ? [{ name: `pass^${pass_k.k}`, value: percent(pass_k.rate) }] : []),
  ];
}

export function dimensionFigures({ dimensions }: RunTotals): (Figure & { share: number | null })[] {
  return Object.entries(dimensions).map(([name, share]) => ({
    name: name.replaceAll("_", " "),
    value: percent(share),
    share,
  }));
}

const amount = (count: number): string => String(Math.round(count));
const COSTS: [keyof Cost, string, (value: number) => string][] = [
  ["tool_calls", "tool calls", amount],
  ["tokens", "tokens", amount],
  ["first_byte_ms", "first byte", duration],
  ["duration_ms", "time", duration],
];

/** The median of an attempt, with the 95th percentile as the note. */
export function costFigures({ cost }: RunTotals): Figure[] {
  return COSTS.map(([key, name, show]) => {
    const spread = cost[key];
    return spread ? { name, value: show(spread.p50), note: `p95 ${show(spread.p95)}` } : { name, value: "n/a" };
  });
}

/** How an attempt went wrong is told before what that left undone. */
export function causeFirst(a: CheckResult, b: CheckResult): number {
  return Number(b.dimension === "process_robustness") - Number(a.dimension === "process_robustness");
}

/** When its reply was due. A hang has no end of its own. */
export function endOf({ at_ms, delivery, result }: Call, timeScale: number): number {
  return (
    at_ms +
    ((result?.upstream ?? result?.model ?? result?.log)?.took_ms ?? 0) +
    (delivery.delay_ms + (delivery.drip_ms ?? 0)) * timeScale
  );
}

export function answererOf({ via }: Call): "model" | "tool" {
  return via === "model" ? "model" : "tool";
}

/** What there is to say of a model call, beside its words. */
export function modelNotes({ result }: Call): string[] {
  const { usage, reused, cut_by, failure } = result?.model ?? {};
  return [
    usage && `${usage.input_tokens} tokens in, ${usage.output_tokens} out`,
    (failure || cut_by === "client") && "the agent stopped waiting",
    cut_by === "provider" && "the provider broke off",
    reused && "from the recording",
  ].filter((note) => typeof note === "string");
}

/** What the client got: `200`, `503`, `reset` or `hang`. */
export function deliveredWord({ delivery, logged, faults }: Call): string {
  if (logged?.error && faults[0]?.fault === "timeout") return "no reply";
  return delivery.kind === "reply" ? String(delivery.status) : delivery.kind;
}

/** Of a call with no result. A log seldom tells whether it was reached. */
export function reachNote(call: Call): string | undefined {
  if (call.result || call.invalid || call.sandbox_error) return undefined;
  if (!call.logged) return `never reached the ${answererOf(call)}`;
  return call.logged.unknown?.includes("effect") ? "may have taken effect" : undefined;
}
