import { isUnanswered } from "../../../core/call-kinds.js";
import { groupBy, tabulate } from "../../../core/collections.js";
import { Replayed } from "../../../core/replay/divergence.js";
import { pinsOf } from "../../../core/replay/pins.js";
import type { Call, Divergence, Pairing, Pin } from "../../../core/trace.js";
import type { AttemptStatus } from "../../../evidence/documents.js";
import type { Store } from "../../../store/store.js";
import { unknown } from "../requests.js";
import { CALLS_ON_A_PAGE, factsOf, outlined } from "./trace.js";

/** The ways in which a call can differ from its twin. */
const DIFFERENCES = ["reworded", "other_outcome", "other_reply", "reordered"] as const;

/** A recorded call beside the one that took its place. A new call has no `twin`, and a missing one no `live`. */
export interface TwinPair {
  /** Its `call` is absent where the original is not in this store. */
  twin?: Pick<Pin, "seq" | "tool"> & { call?: Call };
  live?: Call;
  differs: (typeof DIFFERENCES)[number][];
  isNew: boolean;
  /** The pinned faults that did not fire. */
  unfired: string[];
}

export type ReplayView = Awaited<ReturnType<typeof replayView>>;

/** With no `page`, an open replay is shown at its latest call. */
export async function replayView(store: Store, query: { id: string; page?: number }) {
  const trace = await factsOf(store, query.id);
  const id = trace.trace_id;
  const original = (await store.traces.originalOf(trace)) ?? "";
  const { head } = (await store.traces.head(id)) ?? unknown("trace", id);
  const replayed = new Replayed(await completed(head.pins ?? unknown("replay", id), store, original), head.setup);
  // Which recorded calls are missing can only be told from all the others.
  const seqs: number[] = [];
  for await (const call of store.traces.calls(id)) {
    // One that waits for its answer has no outcome to compare yet.
    if (trace.closed || !isUnanswered(call)) replayed.add(call);
    seqs.push(call.seq);
  }
  const { divergence } = replayed;
  const rows = aligned(seqs, replayed.pairings, divergence.missing);
  const pages = Math.max(1, Math.ceil(rows.length / CALLS_ON_A_PAGE));
  const latest = trace.closed
    ? 0
    : Math.max(
        0,
        rows.findLastIndex(({ seq }) => seq),
      );
  const page = Math.min(query.page ?? Math.floor(latest / CALLS_ON_A_PAGE) + 1, pages);

  const seqsIn = (kind: (typeof DIFFERENCES)[number] | "new") => new Set(divergence[kind]?.map(({ seq }) => seq));
  const [added, differing] = [seqsIn("new"), DIFFERENCES.map(seqsIn)];
  const unfired = groupBy(divergence.unfired, ({ twin_seq }) => String(twin_seq));
  const outline = async (traceId: string, seq?: number): Promise<Call | undefined> =>
    seq ? (await store.traceQueries.outlines(traceId, seq, seq)).map(outlined)[0] : undefined;
  const pairs = rows.slice((page - 1) * CALLS_ON_A_PAGE, page * CALLS_ON_A_PAGE).map(
    async ({ seq = 0, twin_seq, tool = "" }): Promise<TwinPair> => ({
      twin: twin_seq ? { seq: twin_seq, tool, call: await outline(original, twin_seq) } : undefined,
      live: await outline(id, seq),
      differs: DIFFERENCES.filter((_, at) => differing[at]?.has(seq)),
      isNew: added.has(seq),
      unfired: unfired.get(String(twin_seq))?.map(({ fault }) => fault) ?? [],
    }),
  );
  const verdictOf = async (traceId: string): Promise<AttemptStatus | undefined> =>
    (await store.runQueries.graded("trace_id", traceId))?.attempt.status;
  const count = (kind: Exclude<keyof Divergence, "model" | "partial">): number => divergence[kind]?.length ?? 0;
  return {
    pairs: await Promise.all(pairs),
    trace,
    has_original: original !== "",
    verdicts: { original: await verdictOf(original), replay: await verdictOf(id) },
    counts: tabulate([...DIFFERENCES, "new", "missing", "unfired"], count),
    model: divergence.model,
    partial: divergence.partial,
    page,
    pages,
  };
}

/** Earlier releases pinned no bad calls and no endings, which the original still has. */
async function completed(pins: Pin[], store: Store, originalId: string): Promise<Pin[]> {
  const original = pins.every(({ ending }) => ending) ? undefined : await store.traces.read(originalId);
  const pinned = new Set(pins.map(({ seq }) => seq));
  return original ? pinsOf(original.calls).filter(({ seq, bad }) => bad || pinned.has(seq)) : pins;
}

/** In the replay's order, with each missing call before the first that came later in the original. */
function aligned(seqs: number[], pairings: Pairing[], missing: Divergence["missing"]): Partial<Pairing>[] {
  const paired = new Map(pairings.map((pairing) => [pairing.seq, pairing]));
  const rows: Partial<Pairing>[] = [];
  const left = missing.toReversed();
  for (const seq of seqs) {
    const row: Partial<Pairing> = paired.get(seq) ?? { seq };
    while ((left.at(-1)?.twin_seq ?? Infinity) < (row.twin_seq ?? 0)) rows.push(...left.splice(-1));
    rows.push(row);
  }
  return rows.concat(left.reverse());
}
