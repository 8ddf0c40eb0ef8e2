import { setTimeout as sleep } from "node:timers/promises";
import type { TraceHead } from "../core/trace.js";
import { TRACE_MOVED } from "../store/group-commit.js";
import type { TraceStanding } from "../store/open-traces.js";
import type { Store } from "../store/store.js";
import { Hold } from "./reply-schedule.js";
import type { TraceEngine } from "./trace-engine.js";
import { Turns } from "./turns.js";

/** A trace in memory, which may be behind its record. */
interface OwnCopy {
  readonly head: TraceHead;
  readonly engine: TraceEngine;
  broken: boolean;
  /** Resolves once the calls that it has handed to the store are in the record, or have failed. */
  appended(): Promise<void>;
  /** The same for all the calls that have come. */
  entered(): Promise<void>;
  heed(standing: TraceStanding): void;
}

/** After another sandbox's call, so many calls look at the store first, and one more for each that resuming would read. */
const LOOKS = 20;
const WATCH_MS = 100;

/** Takes in what other sandboxes on the same store do to one trace. */
export class CatchingUp {
  /** No call is admitted while the record is read. */
  reading?: Promise<void>;
  private looksLeft = 0;
  private turns?: Turns;

  constructor(
    private readonly trace: OwnCopy,
    private readonly store: Store,
  ) {}

  /** Another sandbox is at work on the trace, or may be. */
  expectOthers(): void {
    this.looksLeft = LOOKS + this.trace.engine.calls;
  }

  /** Catches up first where the record is likely to have moved, and keeps the others out until the call is entered. */
  before<T>(enter: () => Promise<T>): Promise<T> {
    const { head, engine } = this.trace;
    if (this.looksLeft <= 0 && !engine.unanswered?.size) return enter();
    this.turns ??= new Turns(async () => {
      const end = await this.store.openTraces.takeTurn(head.trace_id);
      this.looksLeft--;
      await this.now().catch((error) => {
        end();
        throw error;
      });
      return end;
    });
    return this.turns.take(enter);
  }

  async now(): Promise<void> {
    const { trace } = this;
    const { head, engine } = trace;
    await trace.appended();
    const standing = await this.store.openTraces.standing(head.trace_id);
    if (standing?.started_at !== head.started_at) trace.broken = true;
    if (trace.broken || !standing) throw TRACE_MOVED;
    if (standing.hold_at_call) engine.hold ??= new Hold(standing.hold_at_call);
    if (standing.last_seq > engine.calls || engine.unanswered?.size) {
      while (this.reading) await this.reading;
      const read = this.readRecord(standing.last_seq);
      this.reading = read.catch(() => {});
      try {
        await read;
      } catch (error) {
        trace.broken = true;
        throw error;
      } finally {
        this.reading = undefined;
      }
    }
    trace.heed(standing);
  }

  /** Meanwhile, another sandbox may close the trace or release its hold. */
  async during<T>(waiting: T): Promise<Awaited<T>> {
    let isOver = false;
    const watch = async (): Promise<void> => {
      for (await sleep(WATCH_MS, 0, { ref: false }); !isOver; await sleep(WATCH_MS, 0, { ref: false })) {
        const standing = await this.store.openTraces.standing(this.trace.head.trace_id).catch(() => {});
        if (standing) this.trace.heed(standing);
      }
    };
    void watch();
    try {
      return await waiting;
    } finally {
      isOver = true;
    }
  }

  private async readRecord(lastSeq: number): Promise<void> {
    const { trace } = this;
    await trace.entered();
    if (trace.broken) throw TRACE_MOVED;
    const isBehind = lastSeq > trace.engine.calls;
    await trace.engine.readRecord(this.store.traces, lastSeq);
    if (isBehind) this.expectOthers();
  }
}
