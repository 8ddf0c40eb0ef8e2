// The writes that put a trace into the store. Each runs inside a transaction of its caller's.
import type { TraceHead } from "../core/trace.js";
import { LAST_SEQ, type StoredCall, TRACE_KEY } from "./call-row.js";
import type { Database, Parameter } from "./database.js";
import { keepSetup } from "./kept.js";

const INSERT_HEAD = `
  INSERT INTO traces (trace_id, seed, replay_of, started_at, time_scale, closed, setup_digest, pins, closing, logged)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;
/** For one to eight rows, which is a third quicker than each alone. More would gain little, and a statement holds on to its values. */
const INSERT_CALLS = Array.from(
  { length: 8 },
  (_, more) => `INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?)${", (?, ?, ?, ?, ?, ?, ?)".repeat(more)}`,
);

/** Of a row of `traces`: it is still the trace that began then, is open, and has no call from that `seq` on. */
export function hasNotMoved(traceId: string, startedAt: string, seq: string): string {
  return `trace_id = ${traceId} AND started_at = ${startedAt} AND closed = 0 AND ${LAST_SEQ} + 1 = ${seq}`;
}

/** False where the id is taken. */
export async function insertHead(db: Database, head: TraceHead, logged?: object): Promise<boolean> {
  const { trace_id, seed, replay_of, started_at, time_scale, closed, setup, pins, closing, keys = {} } = head;
  const added = [pins, closing, logged].map((part) => (part ? JSON.stringify(part) : null));
  const digest = await keepSetup(db, setup);
  if (!(await db.run(INSERT_HEAD, trace_id, seed, replay_of, started_at, time_scale, Number(closed), digest, ...added)))
    return false;
  for (const pair of Object.entries(keys))
    await db.run(`INSERT INTO trace_keys VALUES (${TRACE_KEY}, ?, ?)`, trace_id, ...pair);
  return true;
}

export async function insertCalls(db: Database, calls: [traceKey: number, call: StoredCall][]): Promise<void> {
  for (let from = 0; from < calls.length; from += INSERT_CALLS.length) {
    const some = calls.slice(from, from + INSERT_CALLS.length);
    const values: Parameter[] = [];
    for (const [key, { seq, at_ms, tool, faults, record, output }] of some)
      values.push(key, seq, at_ms, tool, faults, record, output);
    await db.run(INSERT_CALLS[some.length - 1] as string, ...values);
  }
}

export function insertBinding(db: Database, credential: string, traceId: string): Promise<number> {
  const sql = `INSERT INTO bindings VALUES (?, ${TRACE_KEY}) ON CONFLICT (credential) DO UPDATE SET trace = excluded.trace`;
  return db.run(sql, credential, traceId);
}
