import { type Call, originOf, type TraceHead } from "../core/trace.js";
import type { LoggedTrace } from "../evidence/archive.js";
import type { AttemptStatus } from "../evidence/documents.js";
import { eachCall, LAST_SEQ, readCalls, TRACE_KEY } from "./call-row.js";
import { type Database, nextCursor } from "./database.js";
import { type CandidateChoice, type FailureCandidate, failureCandidatesIn } from "./failure-candidates.js";
import { type Fate, fateOf, heartbeatIn } from "./liveness.js";
import { joinNewestVerdict } from "./newest-verdict.js";

export interface TraceFilter {
  /** The start of an id. */
  search?: string;
  tool?: string;
  fault?: string;
  /** `none` is for a trace that has no verdict. */
  verdict?: AttemptStatus | "none";
  cursor?: number;
  limit: number;
}

export interface TraceLine extends Pick<TraceHead, "trace_id" | "replay_of" | "started_at"> {
  calls: number;
  /** Those of its first `SUMMED_CALLS` calls. */
  tools: string[];
  faults: string[];
  scenario: string | null;
  verdict: AttemptStatus | null;
  /** Of an attempt that has not ended. */
  fate?: Fate;
}

export interface TraceMatches {
  traces: TraceLine[];
  /** Where to go on. A filtered search stops early, so this may come with few traces or none. */
  next_cursor: number | null;
}

export type TraceFacts = Omit<TraceHead, "setup" | "pins"> & { calls: number; replays: string[] };

/** A filter looks at every trace, so many at a time: an index by tool or fault would slow the recording of calls. */
const SEARCHED_AT_A_TIME = 25_000;
const SUMMED_CALLS = 1000;
const MAX_REPLAYS = 10;

const hasCall = (condition: string): string => `EXISTS (SELECT 1 FROM calls WHERE trace = traces.key AND ${condition})`;

/** Traces a piece at a time, for a person who is looking through them. */
export class TraceQueries {
  constructor(private readonly db: Database) {}

  /** Newest first. */
  async search({ search, tool, fault, verdict, cursor, limit }: TraceFilter): Promise<TraceMatches> {
    const { oldest, newest } = (await this.db.get(
      "SELECT coalesce((SELECT min(key) FROM traces), 0) AS oldest, coalesce((SELECT max(key) FROM traces), 0) AS newest",
    )) as { oldest: number; newest: number };
    const before = Math.min(cursor ?? newest + 1, newest + 1);
    // On round numbers, so that a cursor stays the same while new traces arrive.
    const from = tool || fault || verdict ? Math.floor((before - 1) / SEARCHED_AT_A_TIME) * SEARCHED_AT_A_TIME : 0;
    const conditions = [
      ["traces.trace_id >= ?", search],
      ["traces.trace_id < ?", search && `${search}\u{10ffff}`],
      [hasCall("tool = ?"), tool],
      [hasCall("replace(' ' || faults || ' ', ?, '') <> ' ' || faults || ' '"), fault && ` ${fault} `],
      ["coalesce(status, 'none') = ?", verdict],
    ].filter((condition): condition is [string, string] => Boolean(condition[1]));
    const joined = `traces LEFT JOIN attempts USING (trace_id) ${joinNewestVerdict()}`;
    const rows = await this.db.all<Omit<TraceLine, "tools" | "faults"> & { key: number; alive_at: string | null }>(
      `SELECT traces.key, trace_id, replay_of, started_at, ${LAST_SEQ} AS calls,
         planned ->> 'scenario' AS scenario, status AS verdict, ${await this.heartbeat()} AS alive_at
       FROM ${joined} WHERE traces.key IN (
         SELECT traces.key FROM ${joined}
         WHERE ${["traces.key >= ? AND traces.key < ?", ...conditions.map(([sql]) => sql)].join(" AND ")}
         ORDER BY traces.key DESC LIMIT ?)
       ORDER BY traces.key DESC`,
      from,
      before,
      ...conditions.map(([, value]) => value),
      limit + 1,
    );
    const lines = rows.slice(0, limit).map(async ({ key, alive_at, ...trace }) => ({
      ...trace,
      fate: fateOf(alive_at),
      ...(await this.summaryOf(key)),
    }));
    return {
      traces: await Promise.all(lines),
      next_cursor: nextCursor(rows, limit) ?? (from > oldest ? from : null),
    };
  }

  async facts(traceId: string): Promise<TraceFacts | undefined> {
    const row = await this.db.get<Omit<TraceFacts, "closed" | "replays"> & { closed: number }>(
      `SELECT trace_id, seed, replay_of, started_at, time_scale, closed, ${LAST_SEQ} AS calls FROM traces WHERE trace_id = ?`,
      traceId,
    );
    if (!row) return undefined;
    // An older replay is of an earlier trace with this id.
    const sql = `SELECT trace_id FROM traces WHERE replay_of = ? AND started_at >= ? ORDER BY key DESC LIMIT ${MAX_REPLAYS}`;
    return { ...row, closed: row.closed === 1, replays: await this.db.column(sql, traceId, row.started_at) };
  }

  /** Nothing unless the trace is of an attempt that has not ended. */
  async fate(traceId: string): Promise<Fate | undefined> {
    const sql = `SELECT ${await this.heartbeat()} FROM attempts ${joinNewestVerdict()} WHERE trace_id = ?`;
    return fateOf((await this.db.value<string | null>(sql, traceId)) ?? null);
  }

  /** Nothing where the trace is not from a log. */
  async logged(traceId: string): Promise<Pick<LoggedTrace, "log" | "turns"> | undefined> {
    const { logged } =
      (await this.db.get<{ logged?: string | null }>("SELECT * FROM traces WHERE trace_id = ?", traceId)) ?? {};
    return logged ? this.db.parse(logged) : undefined;
  }

  /** Calls `first` to `last`, without their outputs. */
  async outlines(traceId: string, first: number, last: number): Promise<Call[]> {
    const outlines = [];
    for await (const call of eachCall(this.db, traceId, first, last, false)) {
      const origin = originOf(call.result);
      if (origin?.exact) origin.exact = "";
      if (call.delivery.kind === "reply") call.delivery.body = "";
      outlines.push({ ...call, changes: [] });
    }
    return outlines;
  }

  async call(traceId: string, seq: number): Promise<Call | undefined> {
    return (await readCalls(this.db, traceId, seq, seq))[0];
  }

  /** For each page of so many calls, how many of them met a fault. */
  async faultsByPage(traceId: string, pageCalls: number): Promise<{ page: number; faulted: number }[]> {
    const sql = `SELECT CAST((seq - 1) / ? AS INTEGER) + 1 AS page, count(faults) AS faulted
                 FROM calls WHERE trace = ${TRACE_KEY} GROUP BY page`;
    return this.db.all(sql, pageCalls, traceId);
  }

  failureCandidates(choice?: CandidateChoice): AsyncGenerator<FailureCandidate> {
    return failureCandidatesIn(this.db, choice);
  }

  /** SQL for the last heartbeat of an attempt's run, which is null once the attempt has a verdict. */
  private async heartbeat(): Promise<string> {
    return `(SELECT ${await heartbeatIn(this.db)} FROM runs WHERE runs.key = attempts.run AND verdicts.status IS NULL)`;
  }

  private async summaryOf(key: number): Promise<Pick<TraceLine, "tools" | "faults">> {
    const sql = `SELECT substr(tool, 1, 128) AS name, faults FROM calls WHERE trace = ? AND seq <= ${SUMMED_CALLS}
                 GROUP BY name, faults ORDER BY min(seq)`;
    const kinds = await this.db.all<{ name: string; faults: string | null }>(sql, key);
    return {
      tools: [...new Set(kinds.map(({ name }) => name))],
      faults: [...new Set(kinds.flatMap(({ faults }) => faults?.split(" ") ?? []))],
    };
  }
}
