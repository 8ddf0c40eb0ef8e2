import * as z from "zod";
import { checkDocument } from "../core/issues.js";
import { sameJson } from "../core/json.js";
import { pinsOf } from "../core/replay/pins.js";
import type { StreamedTrace } from "../core/replay/streamed.js";
import type { TraceDocument } from "../core/trace.js";
import { type AttemptTrace, attemptTrace, isAttempt, isLogged } from "../evidence/archive.js";
import { turnSchema } from "../evidence/turn-schema.js";
import { scenarioSchema } from "../scenario/schema.js";
import type { Store } from "../store/store.js";
import { streamStored, wholeTrace, withWords } from "../store/streamed-trace.js";
import { randomHex } from "./ids.js";

/** A stored trace. An attempt's comes with its scenario and turns. */
export async function streamTrace(store: Store, traceId: string): Promise<StreamedTrace | undefined> {
  const [trace, attempt] = await Promise.all([streamStored(store.traces, traceId), store.runs.attemptOf(traceId)]);
  if (!trace || !attempt) return trace;
  const { gradedAs: scenario, turns, planned, runId } = attempt;
  return withWords(trace, attemptTrace({ trace: trace.outline, scenario, turns }, { run_id: runId, ...planned }));
}

/** The same, all in memory. */
export async function readTrace(store: Store, traceId: string): Promise<TraceDocument | AttemptTrace | undefined> {
  const trace = await streamTrace(store, traceId);
  return trace && wholeTrace(trace);
}

/** Nothing where no run made that trace. */
export async function readAttempt(store: Store, traceId: string): Promise<AttemptTrace | undefined> {
  const trace = await readTrace(store, traceId);
  return trace && isAttempt(trace) ? trace : undefined;
}

/** Checks what an attempt or a log adds to an exported trace, as far as it is read. */
export function checkAttempt(trace: TraceDocument, file: string): TraceDocument {
  if (!isAttempt(trace) && !isLogged(trace)) return trace;
  const origin = isLogged(trace)
    ? { log: z.looseObject({ format: z.string(), file: z.string(), timed: z.boolean() }) }
    : { attempt: z.looseObject({ run_id: z.string(), variant: z.string().optional() }), scenario: scenarioSchema() };
  const added = z.object({ ...origin, turns: z.array(turnSchema) });
  return { ...trace, ...checkDocument(added, trace, file) } as TraceDocument;
}

/** Puts a recording where a sandbox on this store can replay it. An edited copy of a stored trace gets an id of its own. */
export async function keepRecording(store: Store, trace: TraceDocument): Promise<string> {
  const replayed = ({ seed, setup, calls }: TraceDocument): unknown => [seed, setup, pinsOf(calls)];
  const stored = await readTrace(store, trace.trace_id);
  const trace_id = !stored || sameJson(replayed(stored), replayed(trace)) ? trace.trace_id : randomHex();
  await store.traces.keep({ ...trace, trace_id });
  return trace_id;
}
