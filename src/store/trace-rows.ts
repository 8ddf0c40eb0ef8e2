// The writes that put a trace into the store. Each runs inside a transaction of its caller's.
import type { TraceHead } from "../core/trace.js";
import { LAST_SEQ, type StoredCall, TRACE_KEY } from "./call-row.js";
import type { Database } from "./database.js";
import { keepSetup } from "./kept.js";

const INSERT_HEAD = `
  INSERT INTO traces (trace_id, seed, replay_of, started_at, time_scale, closed, setup_digest, pins, closing, logged)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;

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

export function insertCall(db: Database, key: number, row: StoredCall): Promise<number> {
  const { seq, at_ms, tool, faults, record, output } = row;
  return db.run("INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?)", key, seq, at_ms, tool, faults, record, output);
}

export function insertBinding(db: Database, credential: string, traceId: string): Promise<number> {
  const sql = `INSERT INTO bindings VALUES (?, ${TRACE_KEY}) ON CONFLICT (credential) DO UPDATE SET trace = excluded.trace`;
  return db.run(sql, credential, traceId);
}
