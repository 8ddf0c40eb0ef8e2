import { messageOf, UserError } from "../core/errors.js";
import type { TraceDocument } from "../core/trace.js";
import { traceIdOfValue } from "../core/trace-keys.js";
import { type ArchivedRun, isAttempt } from "../evidence/archive.js";
import { divergenceLines } from "../report/trace.js";
import { ControlError } from "../runner/control.js";
import { planReplay } from "../runner/plan.js";
import { keepRecording } from "../runner/recording.js";
import type { Store } from "../store/store.js";
import { streamStored } from "../store/streamed-trace.js";
import { localHandlers } from "./local-code.js";
import { connect, executeRun, type NamedAgent, type RunSettings } from "./run.js";
import { evidenceOf } from "./trace-scenario.js";

/** Nothing where the sandbox at this control URL has no such trace. */
export async function traceAt(sandbox: string, traceId: string): Promise<TraceDocument | undefined> {
  return (await connect(sandbox)).read(traceIdOfValue(traceId)).catch((error) => {
    if (error instanceof ControlError && error.status === 404) return undefined;
    throw new UserError(`${sandbox}: ${messageOf(error)}`);
  });
}

/** A replay with an agent is a run of one attempt. `divergence` tells how its calls differed from the recorded ones. */
export async function replayWith(
  agent: NamedAgent,
  trace: TraceDocument,
  store: Store,
  settings?: RunSettings & { contracts?: string[]; liveModel?: boolean; input?: string[] },
): Promise<{ run: ArchivedRun; divergence: string[] }> {
  const task = planReplay(evidenceOf(trace, settings?.input), isAttempt(trace) ? trace.attempt : undefined);
  // A running sandbox's own trace may still be growing, and so differ from any copy.
  const isTheirs = settings?.sandbox && !isAttempt(trace) && (await traceAt(settings.sandbox, trace.trace_id));
  const replayOf = isTheirs ? trace.trace_id : await keepRecording(store, trace);
  const request = {
    agent,
    tasks: [{ ...task, replayOf, liveModel: settings?.liveModel }],
    seed: trace.seed,
    setup: trace.setup,
    local: localHandlers(trace.setup, settings?.contracts),
  };
  const run = await executeRun(request, store, settings);
  const [attempt] = run.attempts;
  const replayed =
    attempt?.trace_id && attempt.checks.length > 0 ? await streamStored(store.traces, attempt.trace_id) : undefined;
  const divergence = replayed?.outline.divergence;
  return { run, divergence: divergence ? divergenceLines(divergence) : [] };
}
