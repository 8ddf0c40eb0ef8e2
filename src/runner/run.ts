import { isReal } from "../core/contract/source.js";
import type { ArchivedRun, RunFacts } from "../evidence/archive.js";
import type { Verdict } from "../evidence/documents.js";
import type { Shard } from "../store/shards.js";
import type { Store } from "../store/store.js";
import { type AttemptContext, runAttempt } from "./attempt.js";
import { withHeartbeat } from "./heartbeat.js";
import { randomHex } from "./ids.js";
import { MisroutedCalls } from "./misrouted.js";
import type { Task } from "./plan.js";

export interface RunPlan extends Omit<RunFacts, "run_id" | "started_at"> {
  tasks: Task[];
  concurrency: number;
  shard?: Shard;
}

export interface RunObserver {
  planned?(runId: string, plan: RunPlan): void;
  started?(task: Task): void;
  ended?(task: Task, verdict: Verdict): void;
}

/**
 * Stores the plans whole, works through them on one sandbox, and reads the results back from the store. Two plans of one
 * length go A B B A, so that a drift over time, or going first, favours neither.
 */
export async function runPlans(
  entrants: { plan: RunPlan; context: AttemptContext }[],
  store: Store,
  observer: RunObserver,
): Promise<ArchivedRun[]> {
  const runs = entrants.map((entrant) => ({ ...entrant, runId: randomHex(), gradingId: randomHex() }));
  for (const { plan, runId, gradingId } of runs) {
    const { tasks, concurrency: _, shard, ...facts } = plan;
    await store.ledger.plan({ ...facts, run_id: runId, started_at: new Date().toISOString() }, gradingId, tasks);
    if (shard) await store.shards.add(runId, shard);
    observer.planned?.(runId, plan);
  }

  const [first] = runs;
  if (!first) return [];
  const queue = first.plan.tasks.flatMap((_, index) =>
    (index % 2 === 0 ? runs : runs.toReversed()).map((run) => ({ ...run, task: run.plan.tasks[index] as Task })),
  );
  const misrouted = new MisroutedCalls(first.context.control);
  const takeTurn = turnsAtServices(first.plan.tasks);
  const waiting = queue.values();
  const work = async (): Promise<void> => {
    for (const { task, context, gradingId } of waiting) {
      if (context.signal?.aborted) return;
      const attemptId = task.planned.attempt_id;
      const free = await takeTurn(task);
      if (context.signal?.aborted) return free();
      observer.started?.(task);
      const { trace, ending, verdict } = await runAttempt(task, context, {
        misrouted,
        onProgress: (traceId, turns) => store.ledger.progress(attemptId, traceId, turns),
      }).finally(free);
      if (trace) await store.traces.keep(trace);
      await store.ledger.end(gradingId, { attemptId, scenario: task.scenario, verdict }, ending);
      observer.ended?.(task, verdict);
    }
  };
  // Where the store fails, the other workers must still end their agents before the caller closes it.
  const count = Math.min(first.plan.concurrency, queue.length);
  const markAlive = (alive: boolean) => Promise.all(runs.map(({ runId }) => store.ledger.markAlive(runId, alive)));
  const workers = await withHeartbeat(
    () => markAlive(true),
    () => Promise.allSettled(Array.from({ length: count }, work)),
  );
  for (const worker of workers) if (worker.status === "rejected") throw worker.reason;
  await markAlive(false);
  return Promise.all(runs.map(({ gradingId }) => store.runs.read(gradingId) as Promise<ArchivedRun>));
}

/**
 * Nobody can tell which service a command resets or reads. So in a run with any, the attempts that have commands or reach a
 * real service go one at a time. Each waits for its turn, and gets the function that ends it.
 */
function turnsAtServices(tasks: Task[]): (task: Task) => Promise<() => void> {
  const anyCommands = tasks.some(({ commands }) => commands);
  let last = Promise.resolve();
  return ({ commands, contracts }) =>
    new Promise((begin) => {
      if (!anyCommands || !(commands || !contracts || contracts.some(isReal))) return begin(() => {});
      last = last.then(() => new Promise((free) => begin(free)));
    });
}
