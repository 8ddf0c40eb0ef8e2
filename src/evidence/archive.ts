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
}

/** The trace of an attempt. It stands alone: with an agent, it is all that a replay needs. */
export interface AttemptTrace extends TraceDocument {
  attempt: PlannedAttempt & { run_id: string };
  scenario: Scenario;
  turns: Turn[];
  calls: (Call & { turn: number | null })[];
}

export function attemptTrace({ trace, scenario, turns }: Evidence, attempt: AttemptTrace["attempt"]): AttemptTrace {
  const turnOf = (seq: number): number | null =>
    turns.findLast(({ calls_at_start }) => calls_at_start < seq)?.turn ?? null;
  return {
    ...trace,
    calls: trace.calls.map((call) => ({ ...call, turn: turnOf(call.seq) })),
    attempt,
    scenario,
    turns,
  };
}
