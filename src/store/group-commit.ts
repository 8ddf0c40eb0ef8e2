import type { TraceHead } from "../core/trace.js";
import type { StoredCall } from "./call-row.js";
import { type Database, StoreError } from "./database.js";
import { setupDigest } from "./kept.js";
import type { Postgres } from "./postgres.js";
import { hasNotMoved, insertBinding, insertHead } from "./trace-rows.js";

/** Someone else has added to the trace, made it, closed it or deleted it. Nothing was written. */
export const TRACE_MOVED = new Error("another sandbox has changed the trace");

/** All that one trace adds in one commit. */
interface Addition {
  head: TraceHead;
  isNew: boolean;
  calls: StoredCall[];
  /** Digests of the tokens that lead to it from now on. */
  tokens: string[];
  committed: Promise<void>;
  settle(failure?: unknown): void;
}

const UNMOVED = `SELECT key FROM traces WHERE ${hasNotMoved("?", "?", "?")}`;
const APPEND = {
  // It copies what a SELECT inserts to a temporary table first, which is a third of the cost. A null key is ignored.
  sqlite: `INSERT OR IGNORE INTO calls VALUES ((${UNMOVED}), ?, ?, ?, ?, ?, ?)`,
  postgres: `WITH own AS (${UNMOVED}) INSERT INTO calls SELECT key, ?, ?, ?, ?, ?, ? FROM own`,
};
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

/** One commit for the calls of a turn of the event loop, or for all that came during the last: quick, and it loses nothing. */
export class GroupCommit {
  private waiting = new Map<TraceHead, Addition>();
  private committing?: Promise<void>;
  private readonly failures = new WeakMap<TraceHead, unknown>();

  constructor(private readonly db: Database) {}

  /** Settles once the call is committed. A failure takes the later calls of that `head` with it, and no others. */
  add(head: TraceHead, isNew: boolean, call: StoredCall, tokens: string[]): Promise<void> {
    let addition = this.waiting.get(head);
    if (!addition) {
      let settle!: Addition["settle"];
      const committed = new Promise<void>((done, failed) => {
        settle = (failure) => {
          if (failure === undefined) return done();
          this.failures.set(head, failure);
          failed(failure);
        };
      });
      addition = { head, isNew, calls: [], tokens: [], committed, settle };
      this.waiting.set(head, addition);
    }
    addition.calls.push(call);
    addition.tokens.push(...tokens);
    this.committing ??= this.commitAll();
    return addition.committed;
  }

  async idle(): Promise<void> {
    await this.committing;
  }

  private async commitAll(): Promise<void> {
    // The calls of a turn run as one chain of promises, and this comes right after it.
    await new Promise(process.nextTick);
    while (this.waiting.size > 0) {
      const [quick, others]: [Addition[], Addition[]] = [[], []];
      for (const addition of this.waiting.values()) {
        const { head, isNew, tokens, settle } = addition;
        const isPlain = tokens.length === 0 && !(isNew && head.keys);
        if (this.failures.has(head)) settle(this.failures.get(head));
        else (isPlain && this.db.kind === "postgres" ? quick : others).push(addition);
      }
      this.waiting = new Map();
      await Promise.all([this.commit(quick, inOneStatement), this.commit(others, inOneTransaction)]);
    }
    this.committing = undefined;
  }

  /** Where the database refuses some of it, each trace tries alone, so that only the one at fault is refused. */
  private async commit(additions: Addition[], write: typeof inOneTransaction, triesLeft = 2): Promise<void> {
    if (additions.length === 0) return;
    try {
      const written = await write(this.db, additions);
      for (const [index, { settle }] of additions.entries()) settle(written[index] ? undefined : TRACE_MOVED);
    } catch (error) {
      if (error instanceof StoreError && error.refused && triesLeft > 0)
        await Promise.all(additions.map((one) => this.commit([one], inOneTransaction, triesLeft - 1)));
      else for (const { settle } of additions) settle(error);
    }
  }
}

/** Gives for each whether it was written. */
function inOneTransaction(outer: Database, additions: Addition[]): Promise<boolean[]> {
  return outer.transaction(async (db) => {
    const written = [];
    for (const addition of additions) written.push(await append(db, addition));
    return written;
  });
}

async function append(db: Database, { head, isNew, calls, tokens }: Addition): Promise<boolean> {
  const { trace_id, started_at } = head;
  if (isNew && !(await insertHead(db, head))) return false;
  // SQLite lets in one writer at a time. Here the lock does that, so either all the calls fit or the first does not.
  if (db.kind === "postgres") await db.all("SELECT 1 FROM traces WHERE trace_id = ? FOR UPDATE", trace_id);
  for (const { seq, at_ms, tool, faults, record, output } of calls)
    if (!(await db.run(APPEND[db.kind], trace_id, started_at, seq, seq, at_ms, tool, faults, record, output))) return false;
  for (const token of tokens) await insertBinding(db, token, trace_id);
  return true;
}

/** A server is far away, so it is asked once. A setup that it lacks breaks a constraint, and is stored on the next try. */
async function inOneStatement(db: Database, additions: Addition[]): Promise<boolean[]> {
  const calls = additions.flatMap(({ calls }) => calls);
  const owners = await (db as Postgres).all<{ place: number }>(
    APPEND_ALL,
    additions.map(({ head }) => head.trace_id),
    additions.map(({ head }) => head.started_at),
    additions.map(({ calls }) => calls[0]?.seq ?? null),
    additions.map(({ head }) => head.seed),
    additions.map(({ head }) => head.time_scale),
    additions.map(({ head, isNew }) => (isNew ? setupDigest(head.setup) : null)),
    additions.flatMap(({ calls }, index) => calls.map(() => index + 1)),
    ...(["seq", "at_ms", "tool", "faults", "record", "output"] as const).map((name) => calls.map((call) => call[name])),
  );
  const places = new Set(owners.map(({ place }) => place));
  return additions.map((_, index) => places.has(index + 1));
}
