import type { ArchivedRun, RunFacts } from "../grading/archive.js";
import type { Verdict } from "../grading/documents.js";
import type { Shard } from "../store/shards.js";
import type { Store } from "../store/store.js";
import { type Rig, runAttempt } from "./attempt.js";
import { randomHex } from "./ids.js";
import type { Task } from "./plan.js";
import { Strays } from "./strays.js";

export interface Plan extends Omit<RunFacts, "run_id" | "started_at"> {
  tasks: Task[];
  concurrency: number;
  shard?: Shard;
}

export interface RunObserver {
  planned?(runId: string): void;
  started?(task: Task): void;
  ended?(task: Task, verdict: Verdict): void;
}

/** Stores the whole plan, then works through it. The result is read back from the store, where each attempt is left. */
export async function runPlan(plan: Plan, rig: Rig, store: Store, observer: RunObserver = {}): Promise<ArchivedRun> {
  const { tasks, concurrency, shard, ...facts } = plan;
  const [runId, gradingId] = [randomHex(), randomHex()];
  await store.ledger.plan({ ...facts, run_id: runId, started_at: new Date().toISOString() }, gradingId, tasks);
  if (shard) await store.shards.add(runId, shard);
  observer.planned?.(runId);

  const strays = new Strays(rig.control);
  const waiting = tasks.values();
  const work = async (): Promise<void> => {
    for (const task of waiting) {
      if (rig.signal?.aborted) return;
      const attemptId = task.planned.attempt_id;
      observer.started?.(task);
      const { trace, ending, verdict } = await runAttempt(task, rig, {
        strays,
        onProgress: (traceId, turns) => store.ledger.progress(attemptId, traceId, turns),
      });
      if (trace) await store.traces.keep(trace);
      await store.ledger.end(gradingId, { attemptId, scenario: task.scenario, verdict }, ending);
      observer.ended?.(task, verdict);
    }
  };
  // Where the store fails, the other workers must still end their agents before the caller closes it.
  const workers = await Promise.allSettled(Array.from({ length: Math.min(concurrency, tasks.length) }, work));
  for (const worker of workers) if (worker.status === "rejected") throw worker.reason;
  return (await store.runs.read(gradingId)) as ArchivedRun;
}
