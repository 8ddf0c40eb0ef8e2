import { SandboxError } from "../../../core/errors.js";
import type { Call } from "../../../core/trace.js";
import { traceIdOfValue } from "../../../core/trace-keys.js";
import type { AttemptTrace } from "../../../evidence/archive.js";
import type { AttemptDocument } from "../../../evidence/documents.js";
import { standing } from "../../../statistics/calibration/reviews.js";
import type { CandidateChoice } from "../../../store/failure-candidates.js";
import type { Store } from "../../../store/store.js";
import type { TraceFacts } from "../../../store/trace-queries.js";
import { unknown } from "../requests.js";

/** What the commands know and a server may not import. */
export interface Commands {
  /** The text that `toolquake export` writes. */
  export(request: { id: string; format: string; input?: string }): Promise<string | ReadableStream<Uint8Array>>;
  /** That of `--format scenario`, with the warnings that the command prints. */
  scenario(request: { id: string; input?: string }): Promise<{ text: string; warnings: string[] }>;
  clusters(origin: CandidateChoice["origin"]): Promise<object>;
  attemptTrace(traceId: string): Promise<AttemptTrace | undefined>;
  replayCommand(traceId: string, flags: string | null): string;
}

export type TraceView = Awaited<ReturnType<typeof traceView>>;

export const CALLS_ON_A_PAGE = 100;
const OUTLINED_CHARS = 300;
const MAX_CANDIDATES = 5;

/** Of the trace with this id or value of a trace key, or else of the only one whose id starts so. */
export async function factsOf(store: Store, idOrStart: string): Promise<TraceFacts> {
  const exact = await store.traceQueries.facts(idOrStart);
  if (exact) return exact;
  const ids = await store.traces.idsStartingWith(traceIdOfValue(idOrStart), MAX_CANDIDATES);
  if (ids.length > 1) {
    const detail = `"${idOrStart}" starts several ids, such as ${ids.join(", ")}. Give more of it.`;
    throw new SandboxError("ambiguous_id", detail, 409);
  }
  return (await store.traceQueries.facts(ids[0] ?? idOrStart)) ?? unknown("trace", idOrStart);
}

/** Enough for a call's row. Its bodies are fetched once the row is opened. */
export function outlined(call: Call): Call {
  const input = JSON.stringify(call.arguments);
  return { ...call, arguments: input.length > OUTLINED_CHARS ? input.slice(0, OUTLINED_CHARS) : call.arguments };
}

/** What was sent to the judge, and came back, is large and is not drawn. */
export function trimmed(attempt: AttemptDocument): AttemptDocument {
  const { judging } = attempt;
  return { ...attempt, judging: judging && { ...judging, prompt: { system: "", user: "" }, replies: [] } };
}

interface TraceQuery {
  id: string;
  page?: number;
  /** A piece of evidence, such as `call:2`, whose page is wanted. */
  at?: string;
  /** With neither of those, the last page is wanted. That is so anyway while the trace is open. */
  latest?: boolean;
}

export async function traceView(store: Store, query: TraceQuery, commands: Commands) {
  const trace = await factsOf(store, query.id);
  const id = trace.trace_id;
  const { at = query.latest || !trace.closed ? `call:${trace.calls}` : "" } = query;
  const [stored, graded] = await Promise.all([store.runs.attemptOf(id), store.runQueries.graded("trace_id", id)]);
  const logged = await store.traceQueries.logged(id);
  const turns = (stored ?? logged)?.turns ?? [];
  const soughtSeq =
    turns.find(({ turn }) => at === `turn:${turn}`)?.calls_at_end ?? Number(/^call:(\d+)$/.exec(at)?.[1] ?? 1);
  const pageOf = (seq: number): number => Math.max(1, Math.ceil(seq / CALLS_ON_A_PAGE));
  const page = Math.min(query.page ?? pageOf(soughtSeq), pageOf(trace.calls));
  const calls = await store.traceQueries.outlines(id, (page - 1) * CALLS_ON_A_PAGE + 1, page * CALLS_ON_A_PAGE);
  return {
    trace,
    page,
    /** For each page, how many of its calls met a fault. */
    pages: await store.traceQueries.faultsByPage(id, CALLS_ON_A_PAGE),
    /** Those of the page, as outlines. */
    calls: calls.map(outlined),
    turns,
    log: logged?.log,
    /** Whether it is known what the user asked, as a scenario of it must say. */
    has_input: await hasInput(store, trace),
    run: stored
      ? { run_id: stored.runId, scenario: stored.planned.scenario, description: stored.gradedAs.description }
      : null,
    attempt: graded ? trimmed(graded.attempt) : null,
    fate: await store.traceQueries.fate(id),
    reviews: graded ? standing(await store.reviews.of(graded.attempt.attempt_id)) : [],
    replay_command: commands.replayCommand(id, graded?.replay_flags ?? null),
  };
}

/** A replay may have it from its original. */
async function hasInput(store: Store, trace: TraceFacts, asked = new Set<string>()): Promise<boolean> {
  const id = trace.trace_id;
  if ((await store.runs.attemptOf(id)) || (await store.traceQueries.logged(id))?.turns.length) return true;
  const originalId = await store.traces.originalOf(trace);
  const original = originalId && !asked.has(originalId) && (await store.traceQueries.facts(originalId));
  return original ? hasInput(store, original, asked.add(id)) : false;
}
