import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { cached } from "../core/collections.js";
import { messageOf, UserError } from "../core/errors.js";
import { Database, NoStore, type Parameter, StoreError, type TransactionOptions } from "./database.js";
import { printable } from "./location.js";
import { MIGRATIONS } from "./migrations.js";
import { formatOf, migrate, SCHEMA, STORE_LOCK } from "./postgres-schema.js";

const MAX_CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 5000;
/** A server that has gone silent must end in a refusal too. */
const ANSWER_TIMEOUT_MS = 30_000;
const UNTIMED = { query_timeout: 2 ** 31 - 1 };
const TURN_PATIENCE_MS = 2000;

// Every query has an index. A plan that is made while a table is empty would otherwise scan it for good.
const SESSION = `SET search_path = ${SCHEMA}; SET enable_seqscan = off; SET jit = off;
  SET default_transaction_isolation = 'read committed'; SET idle_in_transaction_session_timeout = '60s'`;
const NUMBERS: number[] = [pg.types.builtins.INT8, pg.types.builtins.NUMERIC];
/** Bad data, a broken constraint, a deadlock, a limit, a lock that was not given, or a trigger's refusal. */
const REFUSALS = /^(22|23|40|54|55P03|P0)/;
const REMEDIES: Record<string, string> = {
  "28P01": "Check the user and the password, in the URL or in PGPASSWORD",
  "3D000": "Make it with createdb, or name another in the URL",
  "42501": `Let this user create the schema ${SCHEMA}, or make one that it owns`,
  "53100": "Free some room, or see toolquake prune",
};

/** PostgreSQL's text cannot hold NUL, so that is stored as two other characters. */
const ESCAPED: Record<string, string> = { "\0": "\uffff0", "\uffff": "\uffff1" };

function toStored(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toStored);
  return typeof value === "string" ? value.replace(/[\0\uffff]/g, (found) => ESCAPED[found] as string) : value;
}

function fromStored(text: string): string {
  return text.replace(/\uffff[01]/g, (found) => (found === ESCAPED["\0"] ? "\0" : "\uffff"));
}

/** Prepared once on each connection. */
const statements = new Map<string, { name: string; text: string }>();

function statementOf(sql: string): { name: string; text: string } {
  let parameters = 0;
  return cached(statements, sql, () => ({
    name: `q${statements.size}`,
    text: sql.replaceAll("?", () => `$${++parameters}`),
  }));
}

function poolOf(url: string, max: number): pg.Pool {
  const getTypeParser = (type: number) =>
    NUMBERS.includes(type) ? Number : type === pg.types.builtins.TEXT ? fromStored : pg.types.getTypeParser(type);
  const pool = new pg.Pool({
    connectionString: url.trim(),
    max,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: ANSWER_TIMEOUT_MS,
    keepAlive: true,
    allowExitOnIdle: true,
    fallback_application_name: SCHEMA,
    types: { getTypeParser },
    onConnect: (client) => client.on("error", () => {}).query(SESSION),
  });
  // A connection that breaks fails the query that needs it, and the next query makes a new one.
  return pool.on("error", () => {});
}

/** A schema of its own on a server, which any number of processes may share. */
export class Postgres extends Database {
  readonly kind = "postgres";
  /** Of a transaction, whose connection takes one at a time. */
  private lastQuery?: Promise<unknown>;

  private constructor(
    readonly path: string,
    /** `turns` has one connection, since a lock belongs to the one that took it. */
    readonly connections: { work: pg.Pool; turns: pg.Pool },
    private readonly inTransaction?: pg.PoolClient,
  ) {
    super();
  }

  static async open(url: string, { create }: { create: boolean }): Promise<Postgres> {
    const db = new Postgres(printable(url), { work: poolOf(url, MAX_CONNECTIONS), turns: poolOf(url, 1) });
    try {
      await db.withClient(async (client) => {
        const format = await formatOf(client, db.path);
        if (format === 0 && !create) throw new NoStore(db.path);
        if (format < MIGRATIONS.length) await migrate(client, db.path);
      });
      return db;
    } catch (error) {
      await db.close();
      throw error;
    }
  }

  /** Here a parameter may also be a list. */
  async all<Row>(sql: string, ...parameters: (Parameter | Parameter[])[]): Promise<Row[]> {
    return (await this.query(sql, parameters)).rows;
  }

  async run(sql: string, ...parameters: Parameter[]): Promise<number> {
    return (await this.query(sql, parameters)).rowCount ?? 0;
  }

  transaction<T>(work: (db: Database) => Promise<T>, { alone }: TransactionOptions = {}): Promise<T> {
    if (this.inTransaction) return work(this);
    const lock = alone
      ? `SET LOCAL lock_timeout = '50ms'; SELECT pg_advisory_xact_lock(${STORE_LOCK})`
      : `SELECT pg_advisory_xact_lock_shared(${STORE_LOCK})`;
    return this.withClient(async (client) => {
      await client.query(`BEGIN; ${lock}`);
      const result = await work(new Postgres(this.path, this.connections, client));
      await client.query("COMMIT");
      return result;
    });
  }

  async snapshot<T>(work: (db: Database) => Promise<T>): Promise<T> {
    if (this.inTransaction) return work(this);
    const { ended } = await this.withClient(async (client) => {
      await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      const own = new Postgres(this.path, this.connections, client);
      const ended = work(own);
      // The work's own failure, such as an unknown id, is no reason to end the connection.
      await ended.catch(() => {});
      await own.run("ROLLBACK");
      return { ended };
    });
    return ended;
  }

  async has(): Promise<boolean> {
    return true;
  }

  async version(): Promise<string> {
    return String(await this.value("SELECT md5(CAST(pg_current_snapshot() AS text))"));
  }

  /** A table's file does not shrink when rows go, so this adds up the rows, with a share for their indexes. */
  async usedBytes(): Promise<number> {
    const sums = await this.column<string>(
      `SELECT format('SELECT sum(100 + %s) FROM %I', string_agg(format('coalesce(pg_column_size(%I), 0)', column_name), ' + '), table_name)
       FROM information_schema.columns WHERE table_schema = '${SCHEMA}' GROUP BY table_name`,
    );
    const text = `SELECT sum(sum) AS bytes FROM (${sums.join(" UNION ALL ")}) AS tables`;
    return (await this.withClient((client) => client.query({ text, ...UNTIMED }))).rows[0].bytes;
  }

  async compact(): Promise<void> {
    const sql = `SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = '${SCHEMA}'`;
    const text = `VACUUM FULL ${await this.column<string>(sql)}`;
    await this.withClient((client) => client.query({ text, ...UNTIMED }));
  }

  async close(): Promise<void> {
    await Promise.all([this.connections.work.end(), this.connections.turns.end()]);
  }

  /** The lock goes with its connection, so a replica that dies holds nobody up, and one that is frozen not for long. */
  override async takeTurn(name: string): Promise<() => void> {
    const ask = (action: string): Promise<pg.QueryResult> =>
      this.query(`SELECT ${action}(hashtextextended(?, ${STORE_LOCK})) AS done`, [name], this.connections.turns);
    for (const untilMs = Date.now() + TURN_PATIENCE_MS; Date.now() < untilMs; await sleep(1)) {
      if ((await ask("pg_try_advisory_lock")).rows[0].done) return () => void ask("pg_advisory_unlock").catch(() => {});
    }
    return () => {};
  }

  private async query(
    sql: string,
    parameters: unknown[],
    through: Pick<pg.Pool, "query"> = this.inTransaction ?? this.connections.work,
  ): Promise<pg.QueryResult> {
    const send = (): Promise<pg.QueryResult> =>
      through.query({ ...statementOf(sql), values: parameters.map(toStored) });
    try {
      const sent = this.lastQuery?.then(send, send) ?? send();
      if (this.inTransaction) this.lastQuery = sent;
      return await sent;
    } catch (error) {
      throw this.plain(error);
    }
  }

  /** After a failure the connection is ended, which also takes back its transaction. */
  private async withClient<T>(work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    let client: pg.PoolClient | undefined;
    try {
      client = await this.connections.work.connect();
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      client?.release(true);
      throw this.plain(error);
    }
  }

  private plain(error: unknown): Error {
    if (error instanceof UserError) return error;
    const { code = "" } = error as { code?: string };
    if (messageOf(error).startsWith("SASL:"))
      return new StoreError(`${this.path}: the database asks for a password. Give it in the URL or in PGPASSWORD`);
    if (!(error instanceof pg.DatabaseError))
      return new StoreError(`${this.path}: the database does not answer (${messageOf(error) || code}). Is it running?`);
    const remedy = REMEDIES[code] ? `. ${REMEDIES[code]}` : "";
    return new StoreError(`${this.path}: ${error.message}${remedy}`, REFUSALS.test(code));
  }
}
