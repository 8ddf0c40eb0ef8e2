import type { TraceHead } from "../core/trace.js";
import type { StoredCall } from "./call-row.js";
import type { Database } from "./database.js";
import { setupDigest } from "./kept.js";
import type { Postgres } from "./postgres.js";
import { hasNotMoved, insertBinding, insertCalls, insertHead } from "./trace-rows.js";

/** All that one trace adds in one commit. */
export interface Addition {
  head: TraceHead;
  isNew: boolean;
  calls: StoredCall[];
  /** Digests of the tokens that lead to it from now on. */
  tokens: string[];
}

const UNMOVED = `SELECT key FROM traces WHERE ${hasNotMoved("?", "?", "?")}`;
// The lock keeps a trace from being closed or deleted meanwhile. A race for one `seq` breaks the calls' constraint.
const APPEND_ALL = `
  WITH given AS (
    SELECT * FROM unnest(?::text[], ?::text[], ?::bigint[], ?::text[], ?::float8[], ?::text[])
    WITH ORDINALITY AS given (id, since, first, seed, scale, new_setup, place)
  ), made AS (
    INSERT INTO traces (trace_id, seed, started_at, time_scale, closed, setup_digest)
    SELECT id, seed, since, scale, 0, new_setup FROM given WHERE new_setup IS NOT NULL ORDER BY id
    ON CONFLICT DO NOTHING RETURNING key, trace_id
  ), owners AS (
    SELECT place, key FROM made JOIN given ON id = trace_id AND new_setup IS NOT NULL
    UNION ALL
    SELECT place, key FROM given, LATERAL (SELECT key FROM traces WHERE ${hasNotMoved("id", "since", "first")} FOR SHARE) AS own
    WHERE new_setup IS NULL
  ), added AS (
    INSERT INTO calls SELECT key, seq, at_ms, tool, faults, record, output
    FROM unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[])
      AS given (place, seq, at_ms, tool, faults, record, output)
    JOIN owners USING (place) ORDER BY key, seq
  )
  SELECT place FROM owners`;

/** Adds calls to the traces that have not moved. Both of its ways give, for each addition, whether it was written. */
export class Appender {
  /** Of the traces that this has added to since anyone else wrote to the file, which need no second look. */
  private keys = new WeakMap<TraceHead, number>();
  private ownVersion?: string;

  constructor(private readonly db: Database) {}

  fitsOneStatement({ head, isNew, tokens }: Addition): boolean {
    return this.db.kind === "postgres" && tokens.length === 0 && !(isNew && head.keys);
  }

  /** A server is far away, so it is asked once. A setup that it lacks breaks a constraint, and is stored on the next try. */
  async inOneStatement(additions: Addition[]): Promise<boolean[]> {
    const calls = additions.flatMap(({ calls }) => calls);
    const owners = await (this.db as Postgres).all<{ place: number }>(
      APPEND_ALL,
      additions.map(({ head }) => head.trace_id),
      additions.map(({ head }) => head.started_at),
      additions.map(({ calls }) => calls[0]?.seq ?? null),
      additions.map(({ head }) => head.seed),
      additions.map(({ head }) => head.time_scale),
      additions.map(({ head, isNew }) => (isNew ? setupDigest(head.setup) : null)),
      additions.flatMap(({ calls }, index) => calls.map(() => index + 1)),
      ...(["seq", "at_ms", "tool", "faults", "record", "output"] as const).map((name) =>
        calls.map((call) => call[name]),
      ),
    );
    const places = new Set(owners.map(({ place }) => place));
    return additions.map((_, index) => places.has(index + 1));
  }

  inOneTransaction(additions: Addition[]): Promise<boolean[]> {
    return this.db.transaction(async (db) => {
      if (db.kind === "postgres" || (await db.version()) !== this.ownVersion) this.keys = new WeakMap();
      const { keys } = this;
      this.ownVersion = undefined;
      const rows: [number, StoredCall][] = [];
      for (const addition of additions) {
        const { head, calls, tokens } = addition;
        const key = keys.get(head) ?? (await keyIfUnmoved(db, addition));
        if (key === undefined) continue;
        keys.set(head, key);
        for (const call of calls) rows.push([key, call]);
        for (const token of tokens) await insertBinding(db, token, head.trace_id);
      }
      await insertCalls(db, rows);
      if (db.kind === "sqlite") this.ownVersion = await db.version();
      return additions.map(({ head }) => keys.has(head));
    });
  }
}

async function keyIfUnmoved(db: Database, { head, isNew, calls }: Addition): Promise<number | undefined> {
  if (isNew && !(await insertHead(db, head))) return undefined;
  // SQLite lets in one writer at a time. Here the lock does that.
  if (db.kind === "postgres") await db.all("SELECT 1 FROM traces WHERE trace_id = ? FOR UPDATE", head.trace_id);
  return db.value<number>(UNMOVED, head.trace_id, head.started_at, calls[0]?.seq ?? null);
}
