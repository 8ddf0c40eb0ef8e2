import { HEAP_BYTES } from "../config/heap.js";
import { REVISION } from "../core/revision.js";
import type { TraceDocument, TraceHead } from "../core/trace.js";
import type { CheckResult, Verdict } from "../evidence/documents.js";
import { allCalls, CALL_BYTES } from "./call-row.js";
import type { Database } from "./database.js";
import { readSetup } from "./kept.js";
import { joinNewestVerdict } from "./newest-verdict.js";

/** The trace's `state` is left empty. It has `checks` where a run graded it. One that is too large to hold is `skipped`. */
export type FailureCandidate = { trace: TraceDocument; checks?: CheckResult[] } | { skipped: string };

export const TRACE_ORIGINS = ["staging", "log", "run"] as const;

export interface CandidateChoice {
  origin?: (typeof TRACE_ORIGINS)[number];
  /** Only so many. */
  newest?: number;
}

type CandidateRow = Pick<TraceHead, "trace_id" | "seed" | "replay_of" | "started_at" | "time_scale"> & {
  key: number;
  setup_digest: string;
  verdict: string | null;
  logged?: string | null;
  bytes: number | null;
};

const PAGE = 200;
/** Parsed and graded, a trace takes several times its stored size. */
const MAX_STORED_BYTES = HEAP_BYTES / 16;

const FROM_ORIGIN = {
  any: "(attempts.key IS NULL OR status = 'FAIL')",
  staging: "attempts.key IS NULL AND logged IS NULL",
  log: "logged IS NOT NULL",
  run: "status = 'FAIL'",
};

/** Oldest first, one at a time: the attempts whose newest verdict is FAIL, and the traces that no run has graded. */
export async function* failureCandidatesIn(
  db: Database,
  { origin, newest }: CandidateChoice = {},
): AsyncGenerator<FailureCandidate> {
  // A replay repeats a failure that is counted already.
  const candidates = `traces LEFT JOIN attempts ON attempts.trace_id = traces.trace_id ${joinNewestVerdict()}
    WHERE replay_of IS NULL AND ${FROM_ORIGIN[origin ?? "any"]}`;
  const sql = `SELECT traces.*, verdict, (SELECT sum(${CALL_BYTES}) FROM calls WHERE trace = traces.key) AS bytes
    FROM ${candidates} AND traces.key > ? AND traces.key <= ? ORDER BY traces.key LIMIT ${PAGE}`;
  // A busy sandbox may add traces faster than they are read.
  const last = (await db.value<number | null>("SELECT max(key) FROM traces")) ?? 0;
  const beforeNewest = `SELECT traces.key FROM ${candidates} AND traces.key <= ? ORDER BY traces.key DESC LIMIT 1 OFFSET ?`;
  const start = newest && (await db.value<number>(beforeNewest, last, newest));
  const pageAfter = (key = 0): Promise<CandidateRow[]> => db.all(sql, key, last);

  for (let rows = await pageAfter(start); rows.length > 0; rows = await pageAfter(rows.at(-1)?.key)) {
    for (const { trace_id, seed, replay_of, started_at, time_scale, setup_digest, verdict, logged, bytes } of rows) {
      if (Number(bytes) > MAX_STORED_BYTES) {
        yield { skipped: trace_id };
        continue;
      }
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
