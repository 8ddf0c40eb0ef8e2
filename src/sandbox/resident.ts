import { cached } from "../core/collections.js";
import type { LiveTrace } from "./live-trace.js";
import { MAX_RESIDENT_BYTES } from "./memory.js";

const MAX_RESIDENT = 2000;

interface Entry {
  trace: LiveTrace;
  /** The count of moves when it last went to the end. */
  place: number;
  /** Those of its setup, and those that it had grown by when last weighed. */
  setupBytes: number;
  ownBytes: number;
}

/** The traces in memory. The least recently used go first, and never one with a call under way. */
export class Resident {
  private readonly entries = new Map<string, Entry>();
  private readonly loading = new Map<string, Promise<LiveTrace>>();
  private moves = 0;
  private bytes = 0;

  get size(): number {
    return this.entries.size;
  }

  /** A trace in the newer half is in no danger, and moving it on every call would cost more than finding it. */
  get(traceId: string): LiveTrace | undefined {
    const entry = this.entries.get(traceId);
    if (entry?.trace.broken) return void this.drop(traceId);
    if (entry && this.moves - entry.place > this.size / 2) {
      this.entries.delete(traceId);
      this.entries.set(traceId, entry);
      entry.place = ++this.moves;
    }
    return entry?.trace;
  }

  /** Calls that arrive together share one load, and go on in the order in which they came. */
  load(traceId: string, read: () => Promise<LiveTrace>): Promise<LiveTrace> {
    return cached(this.loading, traceId, () => read().finally(() => this.loading.delete(traceId)));
  }

  add(trace: LiveTrace, setupBytes: number): LiveTrace {
    this.drop(trace.head.trace_id);
    this.entries.set(trace.head.trace_id, { trace, place: ++this.moves, setupBytes, ownBytes: 0 });
    this.bytes += setupBytes;
    this.weigh(trace);
    return trace;
  }

  /** Makes room for what the trace has grown by. */
  weigh(trace: LiveTrace): void {
    const entry = this.entries.get(trace.head.trace_id);
    if (entry?.trace !== trace) return;
    this.bytes += trace.bytes - entry.ownBytes;
    entry.ownBytes = trace.bytes;
    if (this.fits()) return;
    for (const [traceId, oldest] of this.entries) {
      if (oldest !== entry && !oldest.trace.busy) this.drop(traceId);
      if (this.fits()) break;
    }
  }

  private fits(): boolean {
    return this.size <= MAX_RESIDENT && this.bytes <= MAX_RESIDENT_BYTES;
  }

  private drop(traceId: string): void {
    const { setupBytes = 0, ownBytes = 0 } = this.entries.get(traceId) ?? {};
    this.bytes -= setupBytes + ownBytes;
    this.entries.delete(traceId);
  }
}
