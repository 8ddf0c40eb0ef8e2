import { LRUCache } from "lru-cache";
import { HEAP_BYTES } from "../../config/heap.js";
import type { Question } from "../../core/engine/answerer.js";
import { World } from "../../core/engine/world.js";
import { SandboxError } from "../../core/errors.js";
import type { Call } from "../../core/trace.js";
import type { Store } from "../../store/store.js";
import { readReplayable } from "../memory.js";
import { TraceEngine } from "../trace-engine.js";
import type { EngineStep, EngineStepTaken, SentQuestion } from "./messages.js";

const MAX_ENGINES = 200;
const MAX_BYTES = Math.round(HEAP_BYTES / 2);

interface Kept {
  engine: TraceEngine;
  /** Of the state's history. */
  changesSent: number;
}

/** The engines in the thread for long checks. They only read the store, and one that is lost resumes from there. */
export class ThreadEngines {
  private readonly kept = new LRUCache<number, Kept>({ max: MAX_ENGINES, maxSize: MAX_BYTES });
  private readonly worlds = new LRUCache<string, World>({ max: 4 });

  constructor(private readonly store: Store) {}

  /** The steps of one trace must come one at a time. */
  async take(step: EngineStep): Promise<EngineStepTaken> {
    const kept = this.kept.get(step.key) ?? { engine: await this.engineFor(step), changesSent: 0 };
    // It comes back only if the step has gone well.
    this.kept.delete(step.key);
    const taken = await this.takeOn(kept, step);
    this.kept.set(step.key, kept, { size: Math.min(MAX_BYTES, Math.max(1, kept.engine.bytes)) });
    return taken;
  }

  private async takeOn(kept: Kept, { request, answer, refusal }: EngineStep): Promise<EngineStepTaken> {
    const { engine } = kept;
    const { seq } = request;
    const ending = refusal ? new SandboxError(refusal.code, refusal.message, refusal.status) : answer;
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

  private async engineFor({ head, setupDigest, modelRepliesFrom }: EngineStep): Promise<TraceEngine> {
    const { traces } = this.store;
    const world = this.worlds.get(setupDigest) ?? new World(await traces.setup(setupDigest));
    this.worlds.set(setupDigest, world);
    const pins = head.replay_of ? (await traces.head(head.trace_id))?.head.pins : undefined;
    const engine = new TraceEngine({ ...head, setup: world.setup, pins }, world, "any");
    const earlier = modelRepliesFrom && (await readReplayable(traces, modelRepliesFrom));
    if (earlier) engine.reuseModelRepliesOf(earlier);
    return engine;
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
