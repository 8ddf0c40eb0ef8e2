import { State } from "../engine/state.js";
import { startingState } from "../engine/world.js";
import { type Call, revisionOf, type TraceDocument, type TraceHead } from "../trace.js";
import { Replayed } from "./divergence.js";

/** Works out what a document says of its calls, and keeps none of them. */
export class DocumentMaker {
  private readonly state: State;
  private readonly replayed?: Replayed;

  constructor(private readonly head: TraceHead) {
    this.state = new State(startingState(head.setup));
    this.replayed = head.pins && new Replayed(head.pins, head.setup);
  }

  add(call: Call): void {
    for (const change of call.changes) this.state.apply(change);
    this.replayed?.add(call);
  }

  documentWith(calls: Call[]): TraceDocument {
    const { head, state, replayed } = this;
    return {
      format: revisionOf(head.setup),
      ...head,
      state: { ...state.data, ...head.closing?.state },
      calls,
      ...(replayed && { divergence: replayed.divergence }),
    };
  }
}

export function traceDocument(head: TraceHead, calls: Call[]): TraceDocument {
  const maker = new DocumentMaker(head);
  for (const call of calls) maker.add(call);
  return maker.documentWith(calls);
}
