import { REVISION } from "../core/revision.js";
import type { TraceDocument, TraceHead } from "../core/trace.js";
import type { CheckResult, Verdict } from "../evidence/documents.js";
import { allCalls } from "./call-row.js";
import type { Database } from "./database.js";
import { readSetup } from "./kept.js";
import { joinNewestVerdict } from "./newest-verdict.js";

/** The trace's `state` is left empty. It has `checks` where a run graded it. */
export interface FailureCandidate {
  trace: TraceDocument;
  checks?: CheckResult[];
}

type CandidateRow = Pick<TraceHead, "trace_id" | "seed" | "replay_of" | "started_at" | "time_scale"> & {
  key: number;
  setup_digest: string;
  verdict: string | null;
  logged?: string | null;
};

const PAGE = 200;
// A replay repeats a failure that is counted already.
const CANDIDATES = `
  SELECT traces.*, verdict
  FROM traces LEFT JOIN attempts ON attempts.trace_id = traces.trace_id
  ${joinNewestVerdict()}
  WHERE traces.key > ? AND replay_of IS NULL AND (attempts.key IS NULL OR status = 'FAIL')
  ORDER BY traces.key LIMIT ${PAGE}`;

/** Oldest first, one at a time: the attempts whose newest verdict is FAIL, and the traces that no run has graded. */
export async function* failureCandidatesIn(db: Database): AsyncGenerator<FailureCandidate> {
  const pageAfter = (key = 0): Promise<CandidateRow[]> => db.all(CANDIDATES, key);
  for (let rows = await pageAfter(); rows.length > 0; rows = await pageAfter(rows.at(-1)?.key)) {
    for (const { trace_id, seed, replay_of, started_at, time_scale, setup_digest, verdict, logged } of rows) {
      const head = {
        trace_id,
        seed,
        replay_of,
        started_at,
        time_scale,
        closed: true,
        setup: await readSetup(db, setup_digest),
      };
      const trace = {
        ...head,
        format: REVISION,
        state: {},
        calls: await allCalls(db, trace_id),
        ...db.parse<object>(logged ?? "{}"),
      };
      yield { trace, checks: verdict === null ? undefined : db.parse<Verdict>(verdict).checks };
    }
  }
}
