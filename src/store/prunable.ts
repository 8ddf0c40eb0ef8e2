// What can be deleted as one: a run with its traces, a trace that belongs to no run, or a search.
// It is read and deleted in short steps with gaps between them, so that a sandbox on the same store goes on answering.
import { setTimeout as sleep } from "node:timers/promises";
import { CALL_BYTES, LAST_CALL_MS, LAST_SEQ } from "./call-row.js";
import { type Database, StoreError } from "./database.js";
import { SHARED_PARTS } from "./kept.js";

export interface Prunable {
  table: "runs" | "traces" | "searches";
  key: number;
  id: string;
  /** The time of its last call. */
  used_ms: number;
  traces: number;
  /** Of those. */
  unclosed: number;
  /** From 1 for the newest in its table. */
  rank: number;
}

export const PRUNED_AT_A_TIME = 200;
const BYTES_AT_A_TIME = 4 * 2 ** 20;
const GAP_MS = 5;

const TRACES_OF_RUN = "FROM attempts JOIN traces USING (trace_id) WHERE run = runs.key";
const KINDS = {
  runs: `SELECT key, run_id AS id, (SELECT count(*) ${TRACES_OF_RUN}) AS traces,
           (SELECT count(*) ${TRACES_OF_RUN} AND closed = 0) AS unclosed,
           coalesce((SELECT max(${LAST_CALL_MS}) ${TRACES_OF_RUN}), unixepoch(started_at, 'subsec') * 1000) AS used_ms
         FROM runs WHERE key < ? ORDER BY key DESC LIMIT 10`,
  traces: `SELECT key, trace_id AS id, 1 AS traces, 1 - closed AS unclosed, ${LAST_CALL_MS} AS used_ms FROM traces
           WHERE key < ? AND NOT EXISTS (SELECT 1 FROM attempts WHERE trace_id = traces.trace_id)
           ORDER BY key DESC LIMIT ${PRUNED_AT_A_TIME}`,
  searches: `SELECT key, search_id AS id, 0 AS traces, 0 AS unclosed, unixepoch(used_at, 'subsec') * 1000 AS used_ms
             FROM searches WHERE key < ? ORDER BY key DESC LIMIT ${PRUNED_AT_A_TIME}`,
};
const TRACE_BYTES = `(SELECT 300 + coalesce(sum(50 + ${CALL_BYTES}), 0) FROM calls WHERE trace = traces.key)`;

/** All of them, a page at a time. Runs come last, so that their traces are never taken for ones that have no run. */
export async function* prunablesIn(db: Database): AsyncGenerator<Prunable[]> {
  for (const table of ["searches", "traces", "runs"] as const) {
    let [before, rank] = [(await db.has(table)) ? Number.MAX_SAFE_INTEGER : undefined, 0];
    while (before !== undefined) {
      const rows: Prunable[] = await db.all(KINDS[table], before);
      yield rows.map((row) => ({ ...row, table, rank: ++rank }));
      before = rows.at(-1)?.key;
      if (before !== undefined) await sleep(GAP_MS);
    }
  }
}

/** Deletes them in order, or only until `enoughBytes` are gone. A run goes before its traces, so none is left without them. */
export async function remove(db: Database, doomed: Prunable[], enoughBytes = Infinity): Promise<void> {
  let [batch, batchBytes, bytesLeft]: [Condemned[], number, number] = [[], 0, enoughBytes];
  const flush = async (): Promise<void> => {
    await deleteTraces(db, batch);
    [batch, batchBytes] = [[], 0];
  };
  for (const { table, key, used_ms } of doomed) {
    if (bytesLeft <= 0) break;
    const which = table === "runs" ? "trace_id IN (SELECT trace_id FROM attempts WHERE run = ?)" : "key = ?";
    const sql = `SELECT key, ${TRACE_BYTES} AS bytes, ${LAST_SEQ} AS last_seq FROM traces WHERE ${which}`;
    const traces = table === "searches" ? [] : await db.all<Omit<Condemned, "used_ms">>(sql, key);
    if (table !== "traces") {
      bytesLeft -= (await db.value<number>(OWN_BYTES[table], key)) ?? 0;
      await db.run(`DELETE FROM ${table} WHERE key = ?`, key);
      await sleep(GAP_MS);
    }
    for (const trace of traces) {
      batch.push({ ...trace, used_ms });
      [batchBytes, bytesLeft] = [batchBytes + trace.bytes, bytesLeft - trace.bytes];
      if (batch.length === PRUNED_AT_A_TIME || batchBytes > BYTES_AT_A_TIME) await flush();
    }
  }
  if (batch.length > 0) await flush();
}

const OWN_BYTES = {
  runs: "SELECT sum(1000 + octet_length(turns)) FROM attempts WHERE run = ?",
  searches: "SELECT sum(octet_length(attempt)) FROM search_attempts WHERE search = ?",
};

type Condemned = Record<"key" | "bytes" | "last_seq" | "used_ms", number>;

/** One that has had a call since it was chosen stays. A long one is closed and then shortened, and is whole at each step. */
async function deleteTraces(db: Database, traces: Condemned[]): Promise<void> {
  const unused = `key = ? AND ${LAST_CALL_MS} <= ?`;
  for (const { key, bytes, last_seq, used_ms } of traces.filter(({ bytes }) => bytes > BYTES_AT_A_TIME)) {
    if (!(await db.run(`UPDATE traces SET closed = 1 WHERE ${unused}`, key, used_ms + 0.5))) continue;
    const step = Math.ceil((last_seq * BYTES_AT_A_TIME) / bytes);
    for (let kept = last_seq - step; kept > 0; kept -= step) {
      await db.run("DELETE FROM calls WHERE trace = ? AND seq > ?", key, kept);
      await sleep(GAP_MS);
    }
  }
  await db.transaction(async (db) => {
    for (const { key, used_ms } of traces) await db.run(`DELETE FROM traces WHERE ${unused}`, key, used_ms + 0.5);
  });
  await sleep(GAP_MS);
}

/** The setups, scenarios and parts of them that nothing refers to. On a server that is too busy, they wait for the next time. */
export async function removeUnused(outer: Database): Promise<void> {
  const sweep = async (db: Database): Promise<void> => {
    const users = ["traces", ...((await db.has("search_attempts")) ? ["search_attempts"] : [])];
    const setups = users.map((table) => `SELECT DISTINCT setup_digest FROM ${table}`).join(" UNION ");
    const scenarios = "SELECT scenario_digest FROM attempts UNION SELECT scenario_digest FROM verdicts";
    const gone =
      (await db.run(`DELETE FROM setups WHERE digest NOT IN (${setups})`)) +
      (await db.run(`DELETE FROM scenarios WHERE digest NOT IN (${scenarios})`));
    if (gone === 0 || !(await db.has("starting_states"))) return;
    const parts = SHARED_PARTS.map((name) => `SELECT setup ->> '${name}' FROM setups`).join(" UNION ");
    await db.run(`DELETE FROM starting_states
                  WHERE digest NOT IN (${parts} UNION SELECT scenario ->> 'initial_state' FROM scenarios)`);
  };
  await outer.transaction(sweep, { alone: true }).catch((error) => {
    if (!(error instanceof StoreError && error.refused)) throw error;
  });
}
