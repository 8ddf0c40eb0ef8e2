import { setImmediate as nextTurn } from "node:timers/promises";
import { failedChecks } from "../checks/cause.js";
import { cached, Tally } from "../core/collections.js";
import { isLogged, turnsIn } from "../evidence/archive.js";
import { gradeAlone } from "../search/bare-trace.js";
import { type Cluster, Clusters, type FeedbackByTool } from "../search/clusters.js";
import type { CandidateChoice } from "../store/failure-candidates.js";
import type { Store } from "../store/store.js";

export interface ClusterMember {
  trace_id: string;
  started_at: string;
  /** "a run", "staging", or the log's file. */
  from: string;
  calls: number;
  /** The first evidence of its failure, such as `call:2`. */
  at?: string;
  feedback: string[];
}

export interface ClusterDetails {
  /** The latest that were stored, newest first. */
  members: ClusterMember[];
  /** For each feedback label, how many of its traces have it. */
  labels: [string, number][];
}

export interface StoredClusters {
  ranked: { cluster: Cluster; details: ClusterDetails }[];
  feedback: FeedbackByTool;
  /** How many traces were looked at. */
  read: number;
  /** The ids of those that are too large to hold in memory. */
  skipped: string[];
}

const MAX_MEMBERS = 10;

/** The store's failures by their cause. Other work goes on meanwhile. */
export async function clustersIn(store: Store, choice?: CandidateChoice): Promise<StoredClusters> {
  const clusters = new Clusters();
  const gathered = new Map<Cluster, { members: ClusterMember[]; labels: Tally }>();
  const gatheredOf = (cluster: Cluster) => cached(gathered, cluster, () => ({ members: [], labels: new Tally() }));
  const skipped: string[] = [];
  let read = 0;
  for await (const candidate of store.traceQueries.failureCandidates(choice)) {
    await nextTurn();
    read++;
    if ("skipped" in candidate) {
      skipped.push(candidate.skipped);
      continue;
    }
    const { trace, checks = gradeAlone(trace) } = candidate;
    const cluster = clusters.add(trace, candidate.checks, checks);
    if (!cluster) continue;
    const { members, labels } = gatheredOf(cluster);
    const feedback = [...new Set(turnsIn(trace).flatMap((turn) => turn.feedback ?? []))];
    for (const label of feedback) labels.add(label);
    const at = failedChecks(checks)[0]?.evidence_refs[0];
    const from = isLogged(trace) ? trace.log.file : candidate.checks ? "a run" : "staging";
    const { trace_id, started_at, calls } = trace;
    members.unshift({ trace_id, started_at, from, calls: calls.length, at, feedback });
    members.splice(MAX_MEMBERS);
  }
  const ranked = clusters.ranked.map((cluster) => {
    const { members, labels } = gatheredOf(cluster);
    return { cluster, details: { members, labels: [...labels.entries()] } };
  });
  return { ranked, feedback: clusters.feedback, read, skipped };
}
