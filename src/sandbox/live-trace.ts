import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isModelCall } from "../core/call-kinds.js";
import { OAUTH_TOKEN } from "../core/contract/schema.js";
import { sourceOf } from "../core/contract/source.js";
import { secretDigest } from "../core/draws.js";
import type { Answerer, Client, Question } from "../core/engine/answerer.js";
import type { World } from "../core/engine/world.js";
import { asSandboxError, UNANSWERED } from "../core/errors.js";
import { fieldOf } from "../core/json.js";
import type { Call, TraceHead } from "../core/trace.js";
import type { CallRequest } from "../core/wire.js";
import { rowOf } from "../store/call-row.js";
import { TRACE_MOVED } from "../store/group-commit.js";
import type { TraceStanding } from "../store/open-traces.js";
import { MovedEngine, type ThreadServices } from "./long-checks/moved-engine.js";
import { Hold, type PendingReply, ReplySchedule } from "./reply-schedule.js";
import { type Arrival, type Asked, questionOf, TraceEngine } from "./trace-engine.js";
import { Turns } from "./turns.js";
import { Latch } from "./waits.js";

export type { Arrival };

/** What every trace of a sandbox works with. */
export interface TraceServices extends ThreadServices {
  answerer: Answerer;
  observer: { call(traceId: string, call: Call): void };
}

/** A call of a wrapped function, which its client is to run. Any replica takes its result. */
export interface RunningCall {
  traceId: string;
  seq: number;
}

/** `recorded` is what the store has of it. */
type Entered = { outcome: Call | Asked; recorded: Call };

/** After another sandbox's call, so many calls look at the store first, and one more for each that resuming would read. */
const LOOKS = 20;
const WATCH_MS = 100;

/**
 * A trace in memory. Whatever it knows is in its record too, so it can be dropped and resumed at any time. A call is
 * committed only if it is the record's next. Otherwise it fails with `TRACE_MOVED`, and nobody outside has been asked.
 */
export class LiveTrace {
  readonly engine: TraceEngine;
  /** It is ahead of the store or beside it, and must be resumed from there. */
  broken = false;
  /** Calls that name no trace have come here. */
  isDefault = false;
  private readonly schedule: ReplySchedule;
  private underWay = 0;
  private allRecorded?: Latch;
  private closing?: AbortController;
  private looksLeft = 0;
  private turns?: Turns;
  private moved?: MovedEngine;
  /** No call is admitted while the record is read. */
  private reading?: Promise<void>;
  private created?: Promise<unknown>;
  private lastAdmitted?: Promise<unknown>;
  private lastAppended?: Promise<void>;
  private lastCommitted?: Promise<unknown>;

  constructor(
    readonly head: TraceHead,
    readonly world: World,
    private readonly services: TraceServices,
    /** A trace that was only asked for its list of tools is not. */
    public stored = false,
  ) {
    this.engine = new TraceEngine(head, world, services.thread ? "brief" : "any");
    this.schedule = new ReplySchedule(head.trace_id, head.time_scale);
  }

  get busy(): boolean {
    return this.underWay > 0;
  }

  get bytes(): number {
    return this.engine.bytes;
  }

  /** A model may go on for minutes, and closing does not wait for it. */
  get closed(): AbortSignal {
    if (!this.closing) {
      this.closing = new AbortController();
      setMaxListeners(0, this.closing.signal);
    }
    return this.closing.signal;
  }

  /** Resolves once the call is committed. */
  async call(arrival: Arrival, client?: Client): Promise<PendingReply | RunningCall> {
    this.underWay++;
    try {
      const enter = (): Promise<Entered> => this.enter(arrival, client);
      const { outcome, recorded } = await (this.looksLeft > 0 || this.engine.unanswered?.size
        ? this.inTurn(enter)
        : enter());
      if (!("question" in outcome)) return this.reply(outcome, recorded);
      if (isForClient(outcome)) return { traceId: this.head.trace_id, seq: recorded.seq };
      const asking = this.ask(outcome.question, client);
      const pending = await (isModelCall(arrival) ? this.watched(asking) : asking);
      if (!pending) throw UNANSWERED;
      return pending;
    } finally {
      this.leave();
    }
  }

  /** Records the end of a wrapped function. Gives nothing where that call waits for none. */
  async finish(seq: number, client: Client): Promise<PendingReply | undefined> {
    const request = this.engine.unanswered?.get(seq);
    if (request?.via !== "function") return undefined;
    this.engine.forgetUnanswered(seq);
    this.underWay++;
    try {
      return await this.ask(questionOf(request, this.world), client);
    } finally {
      this.leave();
    }
  }

  /** Takes in what other sandboxes have done to the trace. */
  async catchUp(): Promise<void> {
    const { trace_id, started_at } = this.head;
    const { engine } = this;
    await this.created?.catch(() => {});
    const standing = await this.services.store.openTraces.standing(trace_id);
    if (standing?.started_at !== started_at) this.broken = true;
    if (this.broken || !standing) throw TRACE_MOVED;
    if (standing.hold_at_call) engine.hold ??= new Hold(standing.hold_at_call);
    if (standing.last_seq > engine.calls || engine.unanswered?.size) {
      while (this.reading) await this.reading;
      const read = this.readRecord(standing.last_seq);
      this.reading = read.catch(() => {});
      try {
        await read;
      } catch (error) {
        this.broken = true;
        throw error;
      } finally {
        this.reading = undefined;
      }
    }
    this.heed(standing);
  }

  /** Resolves once the calls that have come are in the record, or have failed. */
  async entered(): Promise<void> {
    await this.lastCommitted?.catch(() => {});
  }

  /** Another sandbox is at work on it, or may be. */
  expectOthers(): void {
    this.looksLeft = LOOKS + this.engine.calls;
  }

  /** Refuses new calls, and waits for those under way. */
  async stop(): Promise<void> {
    this.heed({ closed: 1, released: 1 });
    this.allRecorded = this.underWay > 0 ? (this.allRecorded ?? new Latch()) : undefined;
    await this.allRecorded?.opened;
  }

  private inTurn(enter: () => Promise<Entered>): Promise<Entered> {
    this.turns ??= new Turns(async () => {
      const end = await this.services.store.openTraces.takeTurn(this.head.trace_id);
      this.looksLeft--;
      await this.catchUp().catch((error) => {
        end();
        throw error;
      });
      return end;
    });
    return this.turns.take(enter);
  }

  /** Numbers the call, puts it through the engine and commits it. One for a real source is committed unanswered. */
  private enter(arrival: Arrival, client?: Client): Promise<Entered> {
    const first = this.reading ?? this.services.store.openTraces.backlog;
    if (first) return first.then(() => this.enter(arrival, client));
    if (this.broken) throw TRACE_MOVED;
    const request = this.engine.number(arrival);
    this.schedule.came(request.seq);
    const admitted = this.world.sharesState ? undefined : this.admit(request);
    const entered = admitted ? this.commit(admitted) : this.inLine(request, client);
    this.lastCommitted = entered;
    return entered;
  }

  private admit(request: CallRequest): Call | Asked | undefined {
    try {
      return this.engine.admit(request);
    } catch (error) {
      this.broken = true;
      throw error;
    }
  }

  /** While a handler or the thread for long checks is at work, the state must stand still. Nobody waits for a real service. */
  private async inLine(request: CallRequest, client?: Client): Promise<Entered> {
    const { openTraces } = this.services.store;
    const turn = Promise.resolve(this.lastAdmitted).then(async () => {
      try {
        while (openTraces.backlog) await openTraces.backlog;
        if (this.broken) throw TRACE_MOVED;
        const admitted = this.admit(request) ?? (await (await this.movedEngine()).admit(request));
        const worksOnState = "question" in admitted && admitted.question.state;
        const outcome = worksOnState ? await this.answered(admitted.question, client) : admitted;
        if (!outcome) throw TRACE_MOVED;
        return { committing: this.commit(outcome) };
      } catch (error) {
        this.broken = true;
        throw error;
      }
    });
    this.lastAdmitted = turn.catch(() => {});
    return (await turn).committing;
  }

  /** It learns the earlier calls from the record. */
  private async movedEngine(): Promise<MovedEngine> {
    await this.lastAppended?.catch(() => {});
    this.moved ??= new MovedEngine(this.head, this.world, this.services, this.engine.modelRepliesFrom);
    return this.moved;
  }

  private async commit(outcome: Call | Asked): Promise<Entered> {
    try {
      const call = "question" in outcome ? outcome.unanswered : outcome;
      const recorded = this.engine.masked(call);
      const isNew = !this.stored;
      this.stored = true;
      const appended = this.services.store.openTraces.append(this.head, isNew, rowOf(recorded), mintedTokens(call));
      if (isNew) this.created = appended;
      this.lastAppended = appended;
      await appended;
      if (isForClient(outcome)) this.engine.leaveUnanswered(call);
      return { outcome, recorded };
    } catch (error) {
      this.broken = true;
      throw error;
    }
  }

  /** Gives nothing where another sandbox has recorded an end of that call, or the trace is gone. */
  private async ask(question: Question, client?: Client): Promise<PendingReply | undefined> {
    let isRecorded = false;
    try {
      const call = await this.answered(question, client);
      if (!call) return undefined;
      const recorded = this.engine.masked(call);
      isRecorded = await this.services.store.openTraces.answer(this.head, rowOf(recorded));
      return isRecorded ? this.reply(call, recorded) : undefined;
    } finally {
      this.broken ||= !isRecorded;
    }
  }

  private async answered(question: Question, client?: Client): Promise<Call | undefined> {
    const { request } = question;
    const answer = await this.services.answerer.answer(question, client).catch(asSandboxError);
    return this.engine.finish(request.seq, answer) ?? (await this.movedEngine()).finish(request, answer);
  }

  private reply(call: Call, recorded: Call): PendingReply {
    const { hold } = this.engine;
    this.engine.finished(recorded);
    this.services.observer.call(this.head.trace_id, recorded);
    if (hold?.seq !== call.seq) return this.schedule.pending(call);
    const pending = this.schedule.pending(call, hold);
    return { ...pending, wait: async (gone) => this.watched(pending.wait?.(gone)) };
  }

  private async readRecord(lastSeq: number): Promise<void> {
    const { engine, services } = this;
    await this.entered();
    if (this.broken) throw TRACE_MOVED;
    const isBehind = lastSeq > engine.calls;
    await engine.readRecord(services.store.traces, lastSeq);
    if (!isBehind) return;
    this.schedule.came(engine.calls);
    this.expectOthers();
  }

  /** Meanwhile, another sandbox may close the trace or release its hold. */
  private async watched<T>(waiting: T): Promise<Awaited<T>> {
    let isOver = false;
    const watch = async (): Promise<void> => {
      for (await sleep(WATCH_MS, 0, { ref: false }); !isOver; await sleep(WATCH_MS, 0, { ref: false })) {
        const standing = await this.services.store.openTraces.standing(this.head.trace_id).catch(() => {});
        if (standing) this.heed(standing);
      }
    };
    void watch();
    try {
      return await waiting;
    } finally {
      isOver = true;
    }
  }

  private heed({ closed, released }: Pick<TraceStanding, "closed" | "released">): void {
    if (closed || released) this.engine.hold?.release();
    if (!closed) return;
    this.head.closed = true;
    this.closing?.abort();
  }

  private leave(): void {
    if (--this.underWay > 0) return;
    // These hold the last call with its reply, which no count of bytes includes.
    this.lastAdmitted = undefined;
    this.lastCommitted = undefined;
    this.allRecorded?.open();
  }
}

function isForClient(outcome: Call | Asked): boolean {
  return "question" in outcome && sourceOf(outcome.question.tool.contract) === "function";
}

function mintedTokens({ tool, result }: Call): string[] {
  if (tool !== OAUTH_TOKEN) return [];
  const tokens = ["access_token", "refresh_token"].map((name) => fieldOf(result?.output, name));
  return tokens.filter((token) => typeof token === "string").map(secretDigest);
}
