import { groupBy } from "../../../core/collections.js";
import { divergenceOf } from "../../../core/replay/divergence.js";
import type { Call, Divergence, Pin } from "../../../core/trace.js";
import type { AttemptStatus } from "../../../evidence/documents.js";
import type { Store } from "../../../store/store.js";
import { unknown } from "../requests.js";
import { CALLS_ON_A_PAGE, outlined } from "./trace.js";

/** A recorded call beside the one that took its place. A new call has no `twin`, and a missing one no `live`. */
export interface TwinPair {
  /** Its `call` is absent where the original is not in this store. */
  twin?: Pick<Pin, "seq" | "tool"> & { call?: Call };
  live?: Call;
  reworded: boolean;
  /** The pinned faults that did not fire. */
  unfired: string[];
}

export type ReplayView = Awaited<ReturnType<typeof replayView>>;

export async function replayView(store: Store, { id, page }: { id: string; page: number }) {
  const queries = store.traceQueries;
  const trace = (await queries.facts(id)) ?? unknown("trace", id);
  const { pins, setup } = (await queries.pinned(id)) ?? unknown("replay", id);
  // Which recorded calls are missing can only be told from all the others.
  const calls = await queries.outlines(id, 1, trace.calls);
  const divergence = divergenceOf(pins, calls, setup);
  const reworded = new Set(divergence.reworded.map(({ seq }) => seq));
  const unfired = groupBy(divergence.unfired, ({ twin_seq }) => String(twin_seq));
  const rows = aligned(calls, divergence.missing);

  const pairs = rows
    .slice((page - 1) * CALLS_ON_A_PAGE, page * CALLS_ON_A_PAGE)
    .map(async ({ twin_seq, tool, live }): Promise<TwinPair> => {
      const [call] = twin_seq ? await queries.outlines(trace.replay_of ?? "", twin_seq, twin_seq) : [];
      return {
        twin: twin_seq ? { seq: twin_seq, tool, call: call && outlined(call) } : undefined,
        live: live && outlined(live),
        reworded: reworded.has(live?.seq ?? 0),
        unfired: unfired.get(String(twin_seq))?.map(({ fault }) => fault) ?? [],
      };
    });
  const verdictOf = async (traceId: string | null): Promise<AttemptStatus | undefined> =>
    (await store.runQueries.graded("trace_id", traceId ?? ""))?.attempt.status;
  return {
    trace,
    verdicts: { original: await verdictOf(trace.replay_of), replay: await verdictOf(id) },
    counts: {
      reworded: reworded.size,
      new: divergence.new.length,
      missing: divergence.missing.length,
      unfired: divergence.unfired.length,
    },
    page,
    pages: Math.ceil(rows.length / CALLS_ON_A_PAGE),
    pairs: await Promise.all(pairs),
  };
}

type ReplayRow = { twin_seq?: number; tool: string; live?: Call };

/** In the replay's order, with each missing call before the first that came later in the original. */
function aligned(calls: Call[], missing: Divergence["missing"]): ReplayRow[] {
  const rows: ReplayRow[] = [];
  const left = missing.toReversed();
  for (const live of calls) {
    while ((left.at(-1)?.twin_seq ?? Number.POSITIVE_INFINITY) < (live.twin_seq ?? 0))
      rows.push(left.pop() as ReplayRow);
    rows.push({ twin_seq: live.twin_seq, tool: live.tool, live });
  }
  return rows.concat(left.reverse());
}
