import { setMaxListeners } from "node:events";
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
import { CatchingUp } from "./catching-up.js";
import { MovedEngine, type ThreadServices } from "./long-checks/moved-engine.js";
import { type PendingReply, ReplySchedule } from "./reply-schedule.js";
import { type Arrival, type Asked, questionOf, TraceEngine } from "./trace-engine.js";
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

/**
 * A trace in memory. Whatever it knows is in its record too, so it can be dropped and resumed at any time. A call is
 * committed only if it is the record's next. Otherwise it fails with `TRACE_MOVED`, and nobody outside has been asked.
 */
export class LiveTrace {
  readonly engine: TraceEngine;
  readonly catchUp: CatchingUp;
  /** It is ahead of the store or beside it, and must be resumed from there. */
  broken = false;
  /** Calls that name no trace have come here. */
  isDefault = false;
  private readonly schedule: ReplySchedule;
  private underWay = 0;
  private allRecorded?: Latch;
  private closing?: AbortController;
  private moved?: MovedEngine;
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
    this.catchUp = new CatchingUp(this, services.store);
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
      const { outcome, recorded } = await this.catchUp.before(() => this.enter(arrival, client));
      if (!("question" in outcome)) return this.reply(outcome, recorded);
      if (isForClient(outcome)) return { traceId: this.head.trace_id, seq: recorded.seq };
      const asking = this.ask(outcome.question, client);
      const pending = await (isModelCall(arrival) ? this.catchUp.during(asking) : asking);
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

  async appended(): Promise<void> {
    await this.lastAppended?.catch(() => {});
  }

  /** Resolves once the calls that have come are in the record, or have failed. */
  async entered(): Promise<void> {
    await this.lastCommitted?.catch(() => {});
  }

  /** Acts on what the record says, once the engine has its calls. */
  heed({ closed, released }: Pick<TraceStanding, "closed" | "released">): void {
    this.schedule.came(this.engine.calls);
    if (closed || released) this.engine.hold?.release();
    if (!closed) return;
    this.head.closed = true;
    this.closing?.abort();
  }

  /** Refuses new calls, and waits for those under way. */
  async stop(): Promise<void> {
    this.heed({ closed: 1, released: 1 });
    this.allRecorded = this.underWay > 0 ? (this.allRecorded ?? new Latch()) : undefined;
    await this.allRecorded?.opened;
  }

  /** Numbers the call, puts it through the engine and commits it. One for a real source is committed unanswered. */
  private enter(arrival: Arrival, client?: Client): Promise<Entered> {
    const first = this.catchUp.reading ?? this.services.store.openTraces.backlog;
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
    await this.appended();
    this.moved ??= new MovedEngine(this.head, this.world, this.services, this.engine.modelRepliesFrom);
    return this.moved;
  }

  private async commit(outcome: Call | Asked): Promise<Entered> {
    try {
      const call = "question" in outcome ? outcome.unanswered : outcome;
      const recorded = this.engine.masked(call);
      const isNew = !this.stored;
      this.stored = true;
      this.lastAppended = this.services.store.openTraces.append(this.head, isNew, rowOf(recorded), mintedTokens(call));
      await this.lastAppended;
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
    if (hold?.seq !== call.seq) return { call, timing: this.schedule.timingOf(call) };
    const held = this.schedule.timingOf(call, hold);
    return { call, timing: { ...held, wait: async (gone) => this.catchUp.during(held.wait?.(gone)) } };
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
