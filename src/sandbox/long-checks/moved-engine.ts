import type { Answer, Question } from "../../core/engine/answerer.js";
import type { World } from "../../core/engine/world.js";
import { SandboxError, sentError } from "../../core/errors.js";
import type { Call, Change, Setup, TraceHead } from "../../core/trace.js";
import type { CallRequest } from "../../core/wire.js";
import type { Store } from "../../store/store.js";
import type { StoreThread } from "../../store/thread.js";
import { type Asked, questionOf } from "../trace-engine.js";
import type { EngineStep, EngineStepTaken, SentQuestion } from "./messages.js";

export type EngineThread = StoreThread<EngineStep, EngineStepTaken>;

export interface ThreadServices {
  store: Store;
  thread?: EngineThread;
  /** The sandbox's own, whose parts most others share. */
  setup: Setup;
}

let engines = 0;

/** Stands for the engine of a trace that has met a long check, and now runs where it delays no other trace's calls. */
export class MovedEngine {
  private readonly key = ++engines;
  private setups?: EngineStep["setups"];
  private history: Change[] = [];
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly head: TraceHead,
    private readonly world: World,
    private readonly services: ThreadServices,
    private readonly modelRepliesFrom?: string,
  ) {}

  async admit(request: CallRequest): Promise<Call | Asked> {
    const { call, question } = await this.take({ request });
    return question ? { question: this.whole(question), unanswered: call as Call } : (call as Call);
  }

  /** Gives nothing where the record has an answer to that call already. */
  async finish(request: CallRequest, answer: Answer | SandboxError): Promise<Call | undefined> {
    const ending = answer instanceof SandboxError ? { refusal: sentError(answer) } : { answer };
    return (await this.take({ request, ...ending })).call;
  }

  private take(step: Pick<EngineStep, "request" | "answer" | "refusal">): Promise<EngineStepTaken & { call?: Call }> {
    const { key, modelRepliesFrom, services } = this;
    const { traces } = services.store;
    const thread = services.thread as EngineThread;
    const { setup, pins, ...head } = this.head;
    const taken = this.lastStep.then(async () => {
      // The thread reads a setup from the store, which lacks it before the first call of its first trace.
      this.setups ??= { ofTrace: await traces.keepSetup(setup), ofSandbox: await traces.keepSetup(services.setup) };
      const { call, question } = await thread.ask({ ...step, key, head, setups: this.setups, modelRepliesFrom });
      const { arguments: input = step.request.arguments } = call ?? {};
      return { question, call: call && { ...call, arguments: input } };
    });
    this.lastStep = taken.then(
      () => {},
      () => {},
    );
    return taken;
  }

  private whole({ history, stamp, ...sent }: SentQuestion): Question {
    const question = { ...questionOf(sent.request, this.world), ...sent };
    if (!history) return question;
    // A handler's process knows a trace's history by this very list.
    if (history.from === 0) this.history = [];
    for (const change of history.changes) this.history.push(change);
    const state = { start: this.world.startingState, changes: this.history };
    const staleState = history.undone && { ...state, changes: [...state.changes, ...history.undone] };
    return { ...question, scope: { ...question.scope, ...stamp }, state, staleState };
  }
}
