import { setImmediate } from "node:timers/promises";
import type { TraceHead } from "../core/trace.js";
import { type Addition, Appender } from "./appender.js";
import type { StoredCall } from "./call-row.js";
import { type Database, StoreError } from "./database.js";

/** Someone else has added to the trace, made it, closed it or deleted it. Nothing was written. */
export const TRACE_MOVED = new Error("another sandbox has changed the trace");

/** Each call is in the heap several times over until it is committed. */
const MAX_WAITING_CHARS = 2 ** 21;

interface Waiting extends Addition {
  committed: Promise<void>;
  settle(failure?: unknown): void;
}

/** One commit for the calls of a turn of the event loop, or for all that came during the last: quick, and it loses nothing. */
export class GroupCommit {
  /** Set while megabytes await their commit. New calls wait for it before they enter the engine. */
  backlog?: Promise<void>;
  private waiting = new Map<TraceHead, Waiting>();
  private waitingChars = 0;
  private committing?: Promise<void>;
  private readonly failures = new WeakMap<TraceHead, unknown>();
  private readonly appender: Appender;

  constructor(db: Database) {
    this.appender = new Appender(db);
  }

  /** Settles once the call is committed. A failure takes the later calls of that `head` with it, and no others. */
  add(head: TraceHead, isNew: boolean, call: StoredCall, tokens: string[]): Promise<void> {
    let addition = this.waiting.get(head);
    if (!addition) {
      let settle!: Waiting["settle"];
      const committed = new Promise<void>((done, failed) => {
        settle = (failure) => {
          if (failure === undefined) return done();
          this.failures.set(head, failure);
          failed(failure);
        };
      });
      addition = { head, isNew, calls: [], tokens: [], committed, settle };
      this.waiting.set(head, addition);
    }
    addition.calls.push(call);
    addition.tokens.push(...tokens);
    this.committing ??= this.commitAll();
    this.waitingChars += call.record.length + (call.output?.length ?? 0);
    if (this.waitingChars > MAX_WAITING_CHARS) this.backlog ??= this.clearBacklog();
    return addition.committed;
  }

  async idle(): Promise<void> {
    await this.committing;
  }

  private async clearBacklog(): Promise<void> {
    await this.committing;
    // Their replies leave first.
    await setImmediate();
    this.backlog = undefined;
  }

  private async commitAll(): Promise<void> {
    // The calls of a turn run as one chain of promises, and this comes right after it.
    await new Promise(process.nextTick);
    while (this.waiting.size > 0) {
      const [quick, others]: [Waiting[], Waiting[]] = [[], []];
      for (const addition of this.waiting.values()) {
        const { head, settle } = addition;
        if (this.failures.has(head)) settle(this.failures.get(head));
        else (this.appender.fitsOneStatement(addition) ? quick : others).push(addition);
      }
      this.waiting = new Map();
      this.waitingChars = 0;
      await Promise.all([this.commit(quick, "inOneStatement"), this.commit(others, "inOneTransaction")]);
    }
    this.committing = undefined;
  }

  /** Where the database refuses some of it, each trace tries alone, so that only the one at fault is refused. */
  private async commit(additions: Waiting[], how: "inOneStatement" | "inOneTransaction", triesLeft = 2): Promise<void> {
    if (additions.length === 0) return;
    try {
      const written = await this.appender[how](additions);
      for (const [index, { settle }] of additions.entries()) settle(written[index] ? undefined : TRACE_MOVED);
    } catch (error) {
      if (error instanceof StoreError && error.refused && triesLeft > 0)
        await Promise.all(additions.map((one) => this.commit([one], "inOneTransaction", triesLeft - 1)));
      else for (const { settle } of additions) settle(error);
    }
  }
}
