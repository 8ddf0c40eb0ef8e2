import { traceDocument } from "../core/replay/document.js";
import type { Call, Closing, TraceDocument, TraceHead } from "../core/trace.js";
import type { KeyValues } from "../core/trace-keys.js";
import { isLogged, type LoggedTrace, withTurns } from "../evidence/archive.js";
import { readCalls, rowOf, TRACE_KEY } from "./call-row.js";
import { type Database, digestOf, nextCursor } from "./database.js";
import type { GroupCommit } from "./group-commit.js";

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
  setup: string;
  pins: string | null;
  closing?: string | null;
  logged?: string | null;
};

const INSERT_CALL = `INSERT INTO calls VALUES (${TRACE_KEY}, ?, ?, ?, ?, ?, ?)`;
const KEYS_OF_TRACE = "SELECT name, value FROM trace_keys WHERE trace = ? ORDER BY rowid";
const HAS_KEY = "key IN (SELECT trace FROM trace_keys WHERE name = ? AND value = ?)";

/** Traces, their calls, and the API keys that are bound to them. */
export class TraceStore {
  constructor(
    private readonly db: Database,
    private readonly commits: GroupCommit,
  ) {}

  create(head: TraceHead): Promise<void> {
    return this.commits.write(head.trace_id, () => this.insertHead(head));
  }

  append(traceId: string, call: Call): Promise<void> {
    return this.commits.write(traceId, () => this.insertCall(traceId, call));
  }

  /** Keeps a copy of a trace that was recorded elsewhere. One that is here already stays as it is. */
  async keep(trace: TraceDocument): Promise<void> {
    this.db.transaction(() => {
      if (!this.db.get("SELECT 1 FROM traces WHERE trace_id = ?", trace.trace_id)) this.insert(trace);
    });
  }

  /** Gives how many are new. One that was read before is replaced, unless this log has less of it. */
  async keepLogged(traces: LoggedTrace[]): Promise<number> {
    const sql = `SELECT key, logged, (SELECT count(*) FROM calls WHERE trace = key) AS calls, setup_digest
                 FROM traces WHERE trace_id = ?`;
    const isNew = (trace: LoggedTrace): boolean => {
      const old = this.db.get<TraceRow & { calls: number }>(sql, trace.trace_id);
      if (old) {
        if (!old.logged) return false;
        const more =
          trace.calls.length + trace.turns.length - old.calls - this.db.parse<LoggedTrace>(old.logged).turns.length;
        if (more < 0 || (more === 0 && old.setup_digest === digestOf(trace.setup))) return false;
        this.db.run("DELETE FROM traces WHERE key = ?", old.key);
      }
      this.insert(trace);
      return !old;
    };
    return this.db.transaction(() => traces.filter(isNew).length);
  }

  bind(credential: string, traceId: string): Promise<void> {
    const sql = `INSERT OR REPLACE INTO bindings VALUES (?, ${TRACE_KEY})`;
    return this.commits.write(traceId, () => this.db.run(sql, credential, traceId));
  }

  close(traceId: string): Promise<void> {
    return this.commits.write(traceId, () => {
      this.db.run(`DELETE FROM bindings WHERE trace = ${TRACE_KEY}`, traceId);
      this.db.run("UPDATE traces SET closed = 1 WHERE trace_id = ?", traceId);
    });
  }

  addClosing(traceId: string, closing: Closing): Promise<void> {
    const sql = "UPDATE traces SET closing = ? WHERE trace_id = ?";
    return this.commits.write(traceId, () => this.db.run(sql, JSON.stringify(closing), traceId));
  }

  async boundTo(credential: string): Promise<string | undefined> {
    const sql = "SELECT trace_id FROM bindings JOIN traces ON key = trace WHERE credential = ?";
    return this.db.get<{ trace_id: string }>(sql, credential)?.trace_id;
  }

  /** The whole trace in memory. One that may be long is read with `head` and `calls`. */
  async read(traceId: string): Promise<TraceDocument | undefined> {
    const stored = await this.head(traceId);
    if (!stored) return undefined;
    const trace = traceDocument(stored.head, readCalls(this.db, traceId));
    return stored.logged ? withTurns({ ...trace, ...stored.logged }) : trace;
  }

  /** The calls after `seq`, in order, holding few at a time. Other work goes on meanwhile. */
  async *calls(traceId: string, seq = 0): AsyncGenerator<Call> {
    const last = this.db.column<number>(`SELECT max(seq) FROM calls WHERE trace = ${TRACE_KEY}`, traceId)[0] ?? 0;
    for (let first = seq + 1; first <= last; first += 20) {
      yield* readCalls(this.db, traceId, first, Math.min(last, first + 19));
      await new Promise(setImmediate);
    }
  }

  async head(traceId: string): Promise<{ head: TraceHead; logged?: Pick<LoggedTrace, "log" | "turns"> } | undefined> {
    const row = this.db.get<TraceRow>(
      "SELECT traces.*, setup FROM traces JOIN setups ON digest = setup_digest WHERE trace_id = ?",
      traceId,
    );
    if (!row) return undefined;
    const { key, setup_digest, closed, setup, pins, closing, logged, ...rest } = row;
    const head: TraceHead = { ...rest, closed: closed === 1, setup: this.db.kept(setup) };
    if (pins !== null) head.pins = this.db.parse(pins);
    if (closing) head.closing = this.db.parse(closing);
    const keys = this.hasKeys() ? this.db.all<{ name: string; value: string }>(KEYS_OF_TRACE, key) : [];
    if (keys.length > 0) head.keys = Object.fromEntries(keys.map(({ name, value }) => [name, value]));
    return { head, logged: logged ? this.db.parse(logged) : undefined };
  }

  /** In order, so an id that equals the prefix is first. */
  async idsStartingWith(prefix: string, limit: number): Promise<string[]> {
    const sql = "SELECT trace_id FROM traces WHERE trace_id >= ? AND trace_id < ? ORDER BY trace_id LIMIT ?";
    return this.db.column(sql, prefix, `${prefix}\x7f`, limit);
  }

  /** Newest first. A trace must have all the values in `where`. */
  async list(page: { limit: number; cursor?: number; where?: KeyValues }): Promise<TracePage> {
    const { limit, cursor = Number.MAX_SAFE_INTEGER, where = [] } = page;
    if (where.length > 0 && !this.hasKeys()) return { traces: [], next_cursor: null };
    const rows = this.db.all<TraceSummary & { key: number }>(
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

  private hasKeys(): boolean {
    return this.db.hasTable("trace_keys");
  }

  private insert(trace: TraceDocument): void {
    this.insertHead(trace, isLogged(trace) ? { log: trace.log, turns: trace.turns } : undefined);
    for (const call of trace.calls) this.insertCall(trace.trace_id, call);
  }

  private insertHead(head: TraceHead, logged?: object): void {
    const { trace_id, seed, replay_of, started_at, time_scale, closed, setup, pins, closing, keys = {} } = head;
    const sql = "INSERT INTO traces VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    const added = [pins, closing, logged].map((part) => (part ? JSON.stringify(part) : null));
    const digest = this.db.keep("setups", setup);
    this.db.run(sql, trace_id, seed, replay_of, started_at, time_scale, Number(closed), digest, ...added);
    for (const pair of Object.entries(keys))
      this.db.run(`INSERT INTO trace_keys VALUES (${TRACE_KEY}, ?, ?)`, trace_id, ...pair);
  }

  private insertCall(traceId: string, call: Call): void {
    const faults = call.faults.map(({ fault }) => fault).join(" ") || null;
    const { record, output } = rowOf(call);
    this.db.run(INSERT_CALL, traceId, call.seq, call.at_ms, call.tool, faults, record, output);
  }
}
