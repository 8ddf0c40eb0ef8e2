import type { Closing, TraceHead } from "../core/trace.js";
import { LAST_CALL_MS, LAST_SEQ, type StoredCall, TRACE_KEY } from "./call-row.js";
import type { Database } from "./database.js";
import type { GroupCommit } from "./group-commit.js";
import { insertBinding, insertHead } from "./trace-rows.js";

/** How far a trace has come, for a sandbox that may be behind. */
export interface TraceStanding {
  started_at: string;
  closed: number;
  last_seq: number;
  /** Null where a call began the trace. */
  released: number | null;
  hold_at_call: number | null;
}

const STANDING = `SELECT started_at, closed, ${LAST_SEQ} AS last_seq, released, hold_at_call
                  FROM traces LEFT JOIN openings ON trace = key WHERE trace_id = ?`;
const DEFAULT_TRACE = `
  SELECT trace_id, CASE WHEN closed = 1 THEN NULL ELSE coalesce(${LAST_CALL_MS}, since_ms) END AS used_ms
  FROM default_traces LEFT JOIN traces USING (trace_id) WHERE scope = ?`;

/** All that the sandboxes on one store share about traces that take calls. */
export class OpenTraces {
  constructor(
    private readonly db: Database,
    private readonly commits: GroupCommit,
  ) {}

  /** Stores a trace that is opened on purpose. False where its id is taken. */
  open(head: TraceHead, { credential, holdAtCall }: { credential?: string; holdAtCall?: number }): Promise<boolean> {
    return this.db.transaction(async (db) => {
      if (!(await insertHead(db, head))) return false;
      await db.run(`INSERT INTO openings VALUES (${TRACE_KEY}, ?, 0)`, head.trace_id, holdAtCall ?? null);
      if (credential) await insertBinding(db, credential, head.trace_id);
      return true;
    });
  }

  /** Fails with `TRACE_MOVED` unless the call is the trace's next. `isNew` stores the head too. */
  append(head: TraceHead, isNew: boolean, call: StoredCall, tokens: string[]): Promise<void> {
    return this.commits.add(head, isNew, call, tokens);
  }

  get backlog(): Promise<void> | undefined {
    return this.commits.backlog;
  }

  /** Puts a call in the place of its unanswered self. False where someone else has done so, or the trace is gone. */
  async answer({ trace_id, started_at }: TraceHead, { seq, faults, record, output }: StoredCall): Promise<boolean> {
    const sql = `UPDATE calls SET faults = ?, record = ?, output = ?
                 WHERE trace = (SELECT key FROM traces WHERE trace_id = ? AND started_at = ?) AND seq = ?
                   AND record LIKE '%"sandbox_error":"unanswered"%' AND record ->> 'sandbox_error' = 'unanswered'`;
    return (await this.db.run(sql, faults, record, output, trace_id, started_at, seq)) > 0;
  }

  standing(traceId: string): Promise<TraceStanding | undefined> {
    return this.db.get(STANDING, traceId);
  }

  takeTurn(traceId: string): Promise<() => void> {
    return this.db.takeTurn(traceId);
  }

  async release(traceId: string): Promise<void> {
    await this.db.run(`UPDATE openings SET released = 1 WHERE trace = ${TRACE_KEY}`, traceId);
  }

  close(traceId: string): Promise<void> {
    return this.db.transaction(async (db) => {
      await db.run("UPDATE traces SET closed = 1 WHERE trace_id = ?", traceId);
      await db.run(`DELETE FROM bindings WHERE trace = ${TRACE_KEY}`, traceId);
    });
  }

  async addClosing(traceId: string, closing: Closing): Promise<void> {
    await this.db.run("UPDATE traces SET closing = ? WHERE trace_id = ?", JSON.stringify(closing), traceId);
  }

  boundTo(credential: string): Promise<string | undefined> {
    return this.db.value("SELECT trace_id FROM bindings JOIN traces ON key = trace WHERE credential = ?", credential);
  }

  /** The scope's default trace, or `fresh` where that has had no call for so long. */
  async defaultTrace(scope: string, idleMs: number, fresh: () => string): Promise<string> {
    const old = await this.db.get<{ trace_id: string; used_ms: number | null }>(DEFAULT_TRACE, scope);
    if (old?.used_ms && Date.now() - old.used_ms <= idleMs) return old.trace_id;
    // Of several who find it idle at once, the first decides.
    await this.db.run(
      `INSERT INTO default_traces VALUES (?, ?, ?) ON CONFLICT (scope)
       DO UPDATE SET trace_id = excluded.trace_id, since_ms = excluded.since_ms WHERE default_traces.trace_id = ?`,
      scope,
      fresh(),
      Date.now(),
      old?.trace_id ?? null,
    );
    return (await this.db.value<string>("SELECT trace_id FROM default_traces WHERE scope = ?", scope)) ?? fresh();
  }

  async endDefault(traceId: string): Promise<void> {
    await this.db.run("DELETE FROM default_traces WHERE trace_id = ?", traceId);
  }

  /** For a scope that nobody will use again. */
  async forget(scope: string): Promise<void> {
    await this.db.run("DELETE FROM default_traces WHERE scope = ?", scope);
    await this.db.run("DELETE FROM bindings WHERE credential = ?", scope);
  }
}
