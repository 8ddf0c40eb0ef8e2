// A trace may be larger than memory, so whoever can takes its calls one at a time.
import { heapBytesOf, jsonPieces } from "../json-pieces.js";
import type { Call, TraceDocument } from "../trace.js";

export interface StreamedTrace {
  /** The document, with an empty list for its calls. */
  outline: TraceDocument;
  count: number;
  /** About how much memory all the calls would take. */
  bytes: number;
  /** The same calls each time. */
  calls(): AsyncIterable<Call> | Iterable<Call>;
}

export function asStreamed(trace: TraceDocument): StreamedTrace {
  const { calls } = trace;
  return { outline: { ...trace, calls: [] }, count: calls.length, bytes: heapBytesOf(calls), calls: () => calls };
}

/** The document's JSON, with `gap` for one step of indentation. */
export function documentPieces(trace: StreamedTrace, gap = ""): AsyncGenerator<string> {
  async function* calls(): AsyncGenerator<Call> {
    yield* trace.calls();
  }
  return jsonPieces({ ...trace.outline, calls: calls() }, gap);
}
