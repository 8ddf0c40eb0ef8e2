// A run and its attempts as they are exported. These shapes only ever gain fields.
import type { Call, TraceDocument } from "../core/trace.js";
import type { Scenario } from "../scenario/scenario.js";
import type { PlannedAttempt, RunDocument } from "./documents.js";
import type { Evidence, Turn } from "./evidence.js";

export interface RunFacts {
  run_id: string;
  seed: string;
  started_at: string;
  /** Its URL, command or name. Never a credential. */
  agent: string;
  /** What `toolquake replay` needs to reach that agent again, quoted for a shell. Null for a function. */
  replay_flags: string | null;
}

export interface ArchivedRun extends RunDocument, RunFacts {
  /** The ids of all its gradings, oldest first. */
  gradings: string[];
  /** Where its process went away with attempts left: when it was last known to be there. */
  died_at?: string;
}

/** A trace with what was said. */
export interface TraceWithTurns extends TraceDocument {
  turns: Turn[];
  calls: (Call & { turn?: number | null })[];
}

/** The trace of an attempt. It stands alone: with an agent, it is all that a replay needs. */
export interface AttemptTrace extends TraceWithTurns {
  attempt: PlannedAttempt & { run_id: string };
  scenario: Scenario;
}

/** A conversation that `ingest` read. It has no turns where the log has no words. */
export interface LoggedTrace extends TraceWithTurns {
  /** Where the log has no times, those of the trace give only the order of events. */
  log: { format: string; file: string; timed: boolean };
}

export function isAttempt(trace: TraceDocument): trace is AttemptTrace {
  return "turns" in trace && !isLogged(trace);
}

export function isLogged(trace: TraceDocument): trace is LoggedTrace {
  return "log" in trace;
}

export function turnsIn(trace: TraceDocument): Turn[] {
  return (trace as Partial<TraceWithTurns>).turns ?? [];
}

/** Each call gets the number of its turn. */
export function withTurns<Trace extends TraceWithTurns>(trace: Trace): Trace {
  const turnOf = (seq: number): number | null =>
    trace.turns.findLast(({ calls_at_start }) => calls_at_start < seq)?.turn ?? null;
  return { ...trace, calls: trace.calls.map((call) => ({ ...call, turn: turnOf(call.seq) })) };
}

export function attemptTrace({ trace, scenario, turns }: Evidence, attempt: AttemptTrace["attempt"]): AttemptTrace {
  return withTurns({ ...trace, attempt, scenario, turns });
}
