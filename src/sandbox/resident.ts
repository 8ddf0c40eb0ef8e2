import type { LiveTrace } from "./live-trace.js";

const MAX_RESIDENT = 2000;

/** The traces in memory. The least recently used go first, and never one with a call under way. */
export class Resident {
  private readonly traces = new Map<string, LiveTrace>();
  private readonly loading = new Map<string, Promise<LiveTrace>>();

  get size(): number {
    return this.traces.size;
  }

  get(traceId: string): LiveTrace | undefined {
    const trace = this.traces.get(traceId);
    if (!trace) return undefined;
    this.traces.delete(traceId);
    if (trace.broken) return undefined;
    this.traces.set(traceId, trace);
    return trace;
  }

  /** Calls that arrive together share one load, and go on in the order in which they came. */
  load(traceId: string, read: () => Promise<LiveTrace>): Promise<LiveTrace> {
    let loading = this.loading.get(traceId);
    if (!loading) {
      loading = read()
        .then((trace) => this.add(trace))
        .finally(() => this.loading.delete(traceId));
      this.loading.set(traceId, loading);
    }
    return loading;
  }

  add(trace: LiveTrace): LiveTrace {
    for (const [traceId, oldest] of this.traces) {
      if (this.traces.size < MAX_RESIDENT) break;
      if (!oldest.busy) this.traces.delete(traceId);
    }
    this.traces.set(trace.head.trace_id, trace);
    return trace;
  }
}
