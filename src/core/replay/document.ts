import { State } from "../engine/state.js";
import { startingState } from "../engine/world.js";
import { type Call, revisionOf, type TraceDocument, type TraceHead } from "../trace.js";
import { divergenceOf } from "./divergence.js";

export function traceDocument(head: TraceHead, calls: Call[]): TraceDocument {
  const state = new State(startingState(head.setup));
  for (const { changes } of calls) for (const change of changes) state.apply(change);
  const divergence = head.pins && divergenceOf(head.pins, calls, head.setup);
  return {
    format: revisionOf(head.setup),
    ...head,
    state: { ...state.data, ...head.closing?.state },
    calls,
    ...(divergence && { divergence }),
  };
}
