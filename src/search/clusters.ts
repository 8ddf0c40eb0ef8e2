import { type Cause, causeKey, causeOf, failedChecks } from "../checks/cause.js";
import { cached } from "../core/collections.js";
import type { TraceDocument } from "../core/trace.js";
import type { CheckResult } from "../evidence/documents.js";
import { gradeCalls } from "./bare-trace.js";

export interface Cluster extends Cause {
  traces: number;
  /** How many of them no run has graded, so that they were judged by their calls alone. */
  ungraded: number;
  first_seen: string;
  last_seen: string;
  /** The one with the fewest calls, which is the easiest to read and to shrink. */
  example: { trace_id: string; calls: number; graded: boolean; reason: string };
}

/** Most frequent first. It holds one trace at a time, and one row for each cause. */
export async function clustersOf(
  candidates: AsyncIterable<{ trace: TraceDocument; checks?: CheckResult[] }>,
): Promise<Cluster[]> {
  const clusters = new Map<string, Cluster>();
  for await (const { trace, checks: graded } of candidates) {
    const { trace_id, calls, started_at } = trace;
    const checks = graded ?? gradeCalls(trace);
    const cause = causeOf(checks, calls);
    if (!cause) continue;
    const reason = failedChecks(checks)[0]?.reason ?? "";
    const example = { trace_id, calls: calls.length, graded: graded !== undefined, reason };
    const fresh = { ...cause, traces: 0, ungraded: 0, first_seen: started_at, last_seen: started_at, example };
    const cluster = cached(clusters, causeKey(cause), () => fresh);
    cluster.traces++;
    if (!graded) cluster.ungraded++;
    if (started_at < cluster.first_seen) cluster.first_seen = started_at;
    if (started_at > cluster.last_seen) cluster.last_seen = started_at;
    if (example.calls <= cluster.example.calls) cluster.example = example;
  }
  return [...clusters.values()].sort((a, b) => b.traces - a.traces);
}
