import { UserError } from "../../core/errors.js";
import type { TraceDocument } from "../../core/trace.js";
import type { ArchivedRun, AttemptTrace } from "../../grading/archive.js";
import { divergenceLines } from "../../report/trace.js";
import { planReplay } from "../../runner/plan.js";
import { isAttempt, keepRecording } from "../../runner/recording.js";
import type { Store } from "../../store/store.js";
import { withStore } from "../../wiring/lookup.js";
import { chooseAgent } from "../options/agent.js";
import { type ReportOptions, reportRun } from "../output/reports.js";
import { type RunningOptions, runJob } from "./running.js";

/** A replay with an agent is a run of one attempt. */
export async function rerun(trace: AttemptTrace, store: Store, options: RunningOptions): Promise<ArchivedRun> {
  const chosen = await chooseAgent(options);
  const task = planReplay({ ...trace, trace_id: await keepRecording(store, trace) });
  return runJob({ chosen, tasks: [task], seed: trace.seed, setup: trace.setup, local: false }, store, options);
}

/** How the calls of a rerun differed from the recorded ones. */
export async function divergenceOfRerun({ attempts }: ArchivedRun, store: Store): Promise<string[]> {
  const [attempt] = attempts;
  const trace = attempt?.trace_id && attempt.checks.length > 0 ? await store.traces.read(attempt.trace_id) : undefined;
  return trace?.divergence ? divergenceLines(trace.divergence) : [];
}

export async function replayAttempt(trace: TraceDocument, options: RunningOptions & ReportOptions): Promise<void> {
  if (!isAttempt(trace))
    throw new UserError(
      "this trace is not from toolquake run, so it has no scenario to give an agent. Use --serve, and start the agent yourself",
    );
  const work = async (store: Store): Promise<void> => {
    const run = await rerun(trace, store, options);
    await reportRun(run, store, options, await divergenceOfRerun(run, store));
  };
  await withStore(options.db, work, { create: true });
}
