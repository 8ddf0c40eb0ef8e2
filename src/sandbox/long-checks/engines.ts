import { LRUCache } from "lru-cache";
import type { Question } from "../../core/engine/answerer.js";
import { receivedError } from "../../core/errors.js";
import type { Call } from "../../core/trace.js";
import type { Store } from "../../store/store.js";
import { MAX_RESIDENT_BYTES, readReplayable } from "../memory.js";
import { TraceEngine } from "../trace-engine.js";
import { Worlds } from "../worlds.js";
import type { EngineStep, EngineStepTaken, SentQuestion } from "./messages.js";

const MAX_ENGINES = 200;
const MAX_BYTES = Math.round(MAX_RESIDENT_BYTES);

interface Kept {
  engine: TraceEngine;
  setupBytes: number;
  /** Of the state's history. */
  changesSent: number;
}

/** The engines in the thread for long checks. They only read the store, and one that is lost resumes from there. */
export class ThreadEngines {
  private readonly kept = new LRUCache<number, Kept>({ max: MAX_ENGINES, maxSize: MAX_BYTES });
  private worlds?: Worlds;

  constructor(private readonly store: Store) {}

  /** The steps of one trace must come one at a time. */
  async take(step: EngineStep): Promise<EngineStepTaken> {
    const kept = this.kept.get(step.key) ?? (await this.begin(step));
    // It comes back only if the step has gone well.
    this.kept.delete(step.key);
    const taken = await this.takeOn(kept, step);
    this.kept.set(step.key, kept, { size: Math.min(MAX_BYTES, 1 + kept.setupBytes + Math.max(0, kept.engine.bytes)) });
    return taken;
  }

  private async takeOn(kept: Kept, { request, answer, refusal }: EngineStep): Promise<EngineStepTaken> {
    const { engine } = kept;
    const { seq } = request;
    const ending = refusal ? receivedError(refusal) : answer;
    const sent = (call: Call): EngineStepTaken["call"] =>
      call.arguments === request.arguments ? { ...call, arguments: undefined } : call;
    await engine.readRecord(this.store.traces, ending ? seq : seq - 1);
    // A handler's call is not in the record until it is finished.
    const admitted = !ending || engine.calls < seq ? engine.admit(request) : undefined;
    if (admitted && "question" in admitted && !ending) {
      if (!admitted.question.state) engine.leaveUnanswered(request);
      return { call: sent(admitted.unanswered), question: toSend(admitted.question, kept) };
    }
    const call = ending ? engine.finish(seq, ending) : (admitted as Call);
    if (call) engine.finished(call);
    return { call: call && sent(call) };
  }

  private async begin({ head, setups, modelRepliesFrom }: EngineStep): Promise<Kept> {
    const { traces } = this.store;
    this.worlds ??= new Worlds(await traces.setup(setups.ofSandbox));
    const world = this.worlds.of(await traces.setup(setups.ofTrace));
    const pins = head.replay_of ? (await traces.head(head.trace_id))?.head.pins : undefined;
    const engine = new TraceEngine({ ...head, setup: world.setup, pins }, world, "any");
    const earlier = modelRepliesFrom && (await readReplayable(traces, modelRepliesFrom));
    if (earlier) engine.reuseModelRepliesOf(earlier);
    return { engine, setupBytes: this.worlds.bytesOf(world), changesSent: 0 };
  }
}

function toSend(question: Question, kept: Kept): SentQuestion {
  const { request, faults, recorded, mismatch, scope, state, staleState } = question;
  if (!state) return { request, faults, recorded, mismatch };
  const from = kept.changesSent;
  kept.changesSent = state.changes.length;
  const history = { from, changes: state.changes.slice(from), undone: staleState?.changes.slice(kept.changesSent) };
  return { request, faults, recorded, stamp: { input: scope.input, id: scope.id, now: scope.now }, history };
}
