import { isModelCall } from "../core/call-kinds.js";
import { cached } from "../core/collections.js";
import { MAX_WAIT_MS } from "../core/limits.js";
import type { Call } from "../core/trace.js";
import { Latch, pause } from "./waits.js";

/** An operator's hold on one reply. `caught` opens when that call is recorded, or the hold is lifted. */
export class Hold {
  readonly caught = new Latch();
  readonly released = new Latch();
  active = true;
  /** Of the held call, once that has come. */
  seq?: number;
  /** That call, once it is recorded. */
  call?: Call;

  constructor(public callsToGo: number) {}

  catch(call: Call): void {
    if (this.active) this.call = call;
    this.caught.open();
  }

  release(): void {
    this.active = false;
    this.caught.open();
    this.released.open();
  }
}

/** When a reply may leave. That can take minutes, so this holds nothing of the call, which may be megabytes. */
export interface ReplyTiming {
  traceId: string;
  /** The planned drip, scaled. */
  dripMs: number;
  /** Absent where the reply may leave at once. */
  wait?(gone: AbortSignal): Promise<void>;
  /** The surface calls this once the reply has left. */
  left(): void;
}

/** A recorded call on its way back to the client. */
export interface PendingReply {
  call: Call;
  timing: ReplyTiming;
}

/** When each reply of one trace may leave. */
export class ReplySchedule {
  private latestLeft = 0;
  private overtakable?: Map<number, Latch>;
  private latestCome = 0;
  private awaited?: Map<number, Latch>;

  constructor(
    private readonly traceId: string,
    private readonly timeScale: number,
  ) {}

  timingOf(call: Call, hold?: Hold): ReplyTiming {
    const { delay_ms, drip_ms = 0, hold_ms = 0 } = call.delivery;
    const { overlap } = call.result?.model ?? {};
    const { seq } = call;
    const overtakes = !isModelCall(call);
    const wait = async (gone: AbortSignal): Promise<void> => {
      if (overlap) await this.untilCome(seq + overlap.calls, overlap.ms, gone);
      if (hold) await pause(MAX_WAIT_MS, gone, hold.released.opened);
      await pause(this.scaled(delay_ms), gone);
      if (hold_ms > 0 && this.latestLeft < seq) await this.untilOvertaken(seq, hold_ms, gone);
    };
    const waits = hold || overlap || this.scaled(delay_ms + hold_ms) > 0;
    return {
      traceId: this.traceId,
      dripMs: this.scaled(drip_ms),
      wait: waits ? wait : undefined,
      left: () => overtakes && this.left(seq),
    };
  }

  came(seq: number): void {
    this.latestCome = seq;
    this.awaited?.get(seq)?.open();
  }

  private async untilCome(seq: number, atMostMs: number, gone: AbortSignal): Promise<void> {
    if (this.latestCome >= seq) return;
    this.awaited ??= new Map();
    await pause(Math.min(MAX_WAIT_MS, atMostMs), gone, cached(this.awaited, seq, () => new Latch()).opened);
  }

  private scaled(ms: number): number {
    return Math.min(MAX_WAIT_MS, ms * this.timeScale);
  }

  private async untilOvertaken(seq: number, atMostMs: number, gone: AbortSignal): Promise<void> {
    const overtaken = new Latch();
    this.overtakable ??= new Map();
    this.overtakable.set(seq, overtaken);
    await pause(this.scaled(atMostMs), gone, overtaken.opened);
    this.overtakable.delete(seq);
  }

  private left(seq: number): void {
    this.latestLeft = Math.max(this.latestLeft, seq);
    for (const [earlier, overtaken] of this.overtakable ?? []) if (earlier < seq) overtaken.open();
  }
}
