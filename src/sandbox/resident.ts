import { cached } from "../core/collections.js";
import type { LiveTrace } from "./live-trace.js";

const MAX_RESIDENT = 2000;

/** The traces in memory. The least recently used go first, and never one with a call under way. */
export class Resident {
  private readonly traces = new Map<string, LiveTrace>();
  private readonly loading = new Map<string, Promise<LiveTrace>>();
  private moves = 0;

  get size(): number {
    return this.traces.size;
  }

  /** A trace in the newer half is in no danger, and moving it on every call would cost more than finding it. */
  get(traceId: string): LiveTrace | undefined {
    const trace = this.traces.get(traceId);
    if (trace?.broken) {
      this.traces.delete(traceId);
      return undefined;
    }
    if (trace && this.moves - trace.place > MAX_RESIDENT / 2) this.moveToEnd(trace);
    return trace;
  }

  /** Calls that arrive together share one load, and go on in the order in which they came. */
  load(traceId: string, read: () => Promise<LiveTrace>): Promise<LiveTrace> {
    return cached(this.loading, traceId, () =>
      read()
        .then((trace) => this.add(trace))
        .finally(() => this.loading.delete(traceId)),
    );
  }

  add(trace: LiveTrace): LiveTrace {
    for (const [traceId, oldest] of this.traces) {
      if (this.traces.size < MAX_RESIDENT) break;
      if (!oldest.busy) this.traces.delete(traceId);
    }
    this.moveToEnd(trace);
    return trace;
  }

  private moveToEnd(trace: LiveTrace): void {
    this.traces.delete(trace.head.trace_id);
    this.traces.set(trace.head.trace_id, trace);
    trace.place = ++this.moves;
  }
}
