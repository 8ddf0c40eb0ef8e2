import { traceDocument } from "../core/replay/document.js";
import type { Call, Setup, TraceDocument, TraceHead } from "../core/trace.js";
import type { KeyValues } from "../core/trace-keys.js";
import { isLogged, type LoggedTrace, withTurns } from "../evidence/archive.js";
import { allCalls, eachCall, LAST_SEQ, rowOf, TRACE_KEY } from "./call-row.js";
import { type Database, nextCursor } from "./database.js";
import { keepSetup, readSetup, setupDigest } from "./kept.js";
import { insertCalls, insertHead } from "./trace-rows.js";

export interface TraceSummary extends Pick<TraceHead, "trace_id" | "seed" | "replay_of" | "started_at"> {
  calls: number;
  faulted_calls: number;
}

export interface TracePage {
  traces: TraceSummary[];
  /** Pass it as `cursor` for the next, older page. */
  next_cursor: number | null;
}

type TraceRow = Omit<TraceHead, "closed" | "setup" | "pins" | "closing"> & {
  key: number;
  setup_digest: string;
  closed: number;
  pins: string | null;
  closing?: string | null;
  logged?: string | null;
};

const HAS_KEY = "key IN (SELECT trace FROM trace_keys WHERE name = ? AND value = ?)";

/** Reads traces, and keeps those that were recorded elsewhere. */
export class TraceStore {
  constructor(private readonly db: Database) {}

  /** Keeps a copy of a trace. One that is here already stays as it is. */
  keep(trace: TraceDocument): Promise<void> {
    return this.db.transaction((db) => insert(db, trace));
  }

  /** Gives how many are new. One that was read before is replaced, unless this log has less of it. */
  keepLogged(traces: LoggedTrace[]): Promise<number> {
    const sql = `SELECT key, logged, ${LAST_SEQ} AS calls, setup_digest FROM traces WHERE trace_id = ?`;
    const isNew = async (db: Database, trace: LoggedTrace): Promise<boolean> => {
      const old = await db.get<TraceRow & { calls: number }>(sql, trace.trace_id);
      if (old) {
        if (!old.logged) return false;
        const more =
          trace.calls.length + trace.turns.length - old.calls - db.parse<LoggedTrace>(old.logged).turns.length;
        if (more < 0 || (more === 0 && old.setup_digest === setupDigest(trace.setup))) return false;
        await db.run("DELETE FROM traces WHERE key = ?", old.key);
      }
      await insert(db, trace);
      return !old;
    };
    return this.db.transaction(async (db) => {
      let added = 0;
      for (const trace of traces) if (await isNew(db, trace)) added++;
      return added;
    });
  }

  /** The whole trace in memory, with what `keep` leaves of each call. One that may be long is read with `head` and `calls`. */
  async read(traceId: string, keep?: (call: Call) => Call): Promise<TraceDocument | undefined> {
    const stored = await this.head(traceId);
    if (!stored) return undefined;
    const trace = traceDocument(stored.head, await allCalls(this.db, traceId, keep));
    return stored.logged ? withTurns({ ...trace, ...stored.logged }) : trace;
  }

  /** The calls after `seq`, in order, holding few at a time. Other work goes on meanwhile. */
  calls(traceId: string, seq = 0, lastSeq?: number): AsyncGenerator<Call> {
    return eachCall(this.db, traceId, seq + 1, lastSeq);
  }

  async head(traceId: string): Promise<{ head: TraceHead; logged?: Pick<LoggedTrace, "log" | "turns"> } | undefined> {
    const row = await this.db.get<TraceRow>("SELECT * FROM traces WHERE trace_id = ?", traceId);
    if (!row) return undefined;
    const { key, setup_digest, closed, pins, closing, logged, ...rest } = row;
    const head: TraceHead = { ...rest, closed: closed === 1, setup: await readSetup(this.db, setup_digest) };
    if (pins !== null) head.pins = this.db.parse(pins);
    if (closing) head.closing = this.db.parse(closing);
    const asWritten = this.db.kind === "sqlite" ? "rowid" : "ctid";
    const sql = `SELECT name, value FROM trace_keys WHERE trace = ? ORDER BY ${asWritten}`;
    // The table came with that column.
    const keys = logged === undefined ? [] : await this.db.all<{ name: string; value: string }>(sql, key);
    if (keys.length > 0) head.keys = Object.fromEntries(keys.map(({ name, value }) => [name, value]));
    return { head, logged: logged ? this.db.parse(logged) : undefined };
  }

  /** Gives the digest by which `setup` reads it. */
  keepSetup(setup: Setup): Promise<string> {
    return this.db.transaction((db) => keepSetup(db, setup));
  }

  setup(digest: string): Promise<Setup> {
    return readSetup(this.db, digest);
  }

  /** The id of the trace that this one replays, unless that is gone. A later trace may have taken its id. */
  async originalOf({
    replay_of,
    started_at,
  }: Pick<TraceHead, "replay_of" | "started_at">): Promise<string | undefined> {
    return this.db.value("SELECT trace_id FROM traces WHERE trace_id = ? AND started_at <= ?", replay_of, started_at);
  }

  /** In order, so an id that equals the prefix is first. */
  async idsStartingWith(prefix: string, limit: number): Promise<string[]> {
    const sql = "SELECT trace_id FROM traces WHERE trace_id >= ? AND trace_id < ? ORDER BY trace_id LIMIT ?";
    return this.db.column(sql, prefix, `${prefix}\x7f`, limit);
  }

  /** Newest first. A trace must have all the values in `where`. */
  async list(page: { limit: number; cursor?: number; where?: KeyValues }): Promise<TracePage> {
    const { limit, cursor = Number.MAX_SAFE_INTEGER, where = [] } = page;
    if (where.length > 0 && !(await this.db.has("trace_keys"))) return { traces: [], next_cursor: null };
    const rows = await this.db.all<TraceSummary & { key: number }>(
      `SELECT key, trace_id, seed, replay_of, started_at,
         (SELECT count(*) FROM calls WHERE trace = key) AS calls,
         (SELECT count(faults) FROM calls WHERE trace = key) AS faulted_calls
       FROM traces WHERE ${["key < ?", ...where.map(() => HAS_KEY)].join(" AND ")} ORDER BY key DESC LIMIT ?`,
      cursor,
      ...where.flat(),
      limit + 1,
    );
    return { traces: rows.slice(0, limit).map(({ key: _, ...trace }) => trace), next_cursor: nextCursor(rows, limit) };
  }
}

async function insert(db: Database, trace: TraceDocument): Promise<void> {
  if (!(await insertHead(db, trace, isLogged(trace) ? { log: trace.log, turns: trace.turns } : undefined))) return;
  const key = (await db.value<number>(`SELECT ${TRACE_KEY}`, trace.trace_id)) as number;
  for (const call of trace.calls) await insertCalls(db, [[key, rowOf(call)]]);
}
