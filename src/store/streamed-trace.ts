import { HEAP_BYTES, MAX_TRACE_BYTES } from "../config/heap.js";
import { UserError } from "../core/errors.js";
import { heapBytesOf } from "../core/json-pieces.js";
import { DocumentMaker } from "../core/replay/document.js";
import type { StreamedTrace } from "../core/replay/streamed.js";
import type { Call, TraceDocument } from "../core/trace.js";
import { type TraceWithTurns, withTurns } from "../evidence/archive.js";
import type { TraceStore } from "./traces.js";

/** A trace up to this size is read only once. */
const KEPT_BYTES = 4 * 2 ** 20;

/** A stored trace as it is now: calls that come later are no part of it. The store must stay open. */
export async function streamStored(store: TraceStore, traceId: string): Promise<StreamedTrace | undefined> {
  const stored = await store.head(traceId);
  if (!stored) return undefined;
  const maker = new DocumentMaker(stored.head);
  const kept: Call[] = [];
  let [count, bytes, lastMs] = [0, 0, 0];
  for await (const call of store.calls(traceId)) {
    maker.add(call);
    [count, bytes, lastMs] = [count + 1, bytes + heapBytesOf(call), call.at_ms];
    if (bytes <= KEPT_BYTES) kept.push(call);
  }
  async function* calls(): AsyncGenerator<Call> {
    yield* kept;
    let left = count - kept.length;
    if (left === 0) return;
    for await (const call of store.calls(traceId, kept.at(-1)?.seq)) {
      // Another trace may have taken the id of one that was pruned.
      if (--left === 0 && call.at_ms !== lastMs) break;
      yield call;
      if (left === 0) return;
    }
    throw new UserError(`the trace ${traceId} was removed from the store while it was being read`);
  }
  const trace = { outline: maker.documentWith([]), count, bytes, calls };
  return stored.logged ? withWords(trace, stored.logged) : trace;
}

/** With what an attempt or a log adds to the document, and so with each call's turn. */
export function withWords(trace: StreamedTrace, added: Pick<TraceWithTurns, "turns">): StreamedTrace {
  const { turns } = added;
  async function* calls(): AsyncGenerator<Call> {
    for await (const call of trace.calls()) yield* withTurns({ turns, calls: [call] } as TraceWithTurns).calls;
  }
  return { ...trace, outline: { ...trace.outline, ...added }, calls };
}

/** For what cannot be done a call at a time. Node would abort on a full heap, so one that is too large is refused. */
export function wholeTrace(trace: StreamedTrace, keep?: (call: Call) => Call): Promise<TraceDocument> {
  return startOfTrace(trace, trace.count, keep);
}

/** The same, with only so many of its calls. */
export async function startOfTrace(
  trace: StreamedTrace,
  count: number,
  keep = (call: Call): Call => call,
): Promise<TraceDocument> {
  const calls: Call[] = [];
  let bytes = 0;
  for await (const call of trace.calls()) {
    if (calls.length === count) break;
    const kept = keep(call);
    bytes += heapBytesOf(kept);
    if (bytes > MAX_TRACE_BYTES) throw tooLarge(trace);
    calls.push(kept);
  }
  return { ...trace.outline, calls };
}

function tooLarge({ outline, bytes }: StreamedTrace): UserError {
  const megabytes = Math.ceil(((bytes / MAX_TRACE_BYTES) * HEAP_BYTES) / 2 ** 28) * 256;
  return new UserError(
    `trace ${outline.trace_id} is too large for this, which needs it in memory. Set NODE_OPTIONS=--max-old-space-size=${megabytes}`,
  );
}
