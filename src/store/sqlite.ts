import { accessSync, constants, existsSync } from "node:fs";
import { resolve } from "node:path";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { cached } from "../core/collections.js";
import { messageOf, orUndefined, UserError } from "../core/errors.js";
import { DAMAGED, Database, NoStore, type Parameter, StoreError } from "./database.js";
import { makeFolderFor } from "./folders.js";
import { MIGRATIONS, refuseNewer } from "./migrations.js";

/** "tqak", in the file's header: what tells our store from another program's database. */
const APPLICATION_ID = 0x7471616b;
const OLDEST_READABLE = 1;
const BUSY_TIMEOUT_MS = 10_000;

const UNWRITABLE = "the store cannot be written. Check its folder and permissions, or choose another with --db";
const LOCKED = "another process has kept the store locked. Try again";
const SQLITE_CONSTRAINT = 19;
const BY_SQLITE_CODE: Record<number, string> = {
  5: LOCKED,
  8: UNWRITABLE,
  10: "the disk refused to read or write the store. Is it full?",
  11: DAMAGED,
  13: "the disk is full. Free some room, or see toolquake prune",
  14: UNWRITABLE,
  26: DAMAGED,
};

interface Connection {
  driver: DatabaseSyncInstance;
  statements: Map<string, StatementSyncInstance>;
  file: string;
}

/** By file: the end of this process's transaction. A second connection that met its lock would block the thread that it needs. */
const underWay = new Map<string, Promise<unknown>>();

/** One file, on one connection. While a transaction is under way, all other work waits for it. */
export class Sqlite extends Database {
  readonly kind = "sqlite";

  private constructor(
    readonly path: string,
    private readonly connection: Connection,
    /** Those of snapshots that have ended. */
    readonly connections: Connection[] = [],
    private readonly inTransaction = false,
  ) {
    super();
  }

  static async open(path: string, { create, folder = "" }: { create: boolean; folder?: string }): Promise<Sqlite> {
    const file = path === ":memory:" ? path : resolve(folder, path);
    if (!create && !existsSync(file)) throw new NoStore(path);
    try {
      makeFolderFor(file);
      if (create && existsSync(file)) accessSync(file, constants.W_OK);
    } catch {
      throw new UserError(`${path}: ${UNWRITABLE}`);
    }
    const db = new Sqlite(path, connect(path, file));
    try {
      await db.migrate(create);
      return db;
    } catch (error) {
      db.connection.driver.close();
      throw error;
    }
  }

  // Not the statement's own `get` for one row, which can leave a read open and so pin this connection to an old snapshot.
  all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]> {
    return this.whenFree(() => this.prepared(sql).all(...parameters) as Row[]);
  }

  run(sql: string, ...parameters: Parameter[]): Promise<number> {
    return this.whenFree(() => Number(this.prepared(sql).run(...parameters).changes));
  }

  /** For a table too large to hold. */
  *each<Row>(sql: string): Generator<Row> {
    const rows = guarded(this.path, () => this.prepared(sql).iterate());
    const next = (): IteratorResult<Row> => guarded(this.path, () => rows.next());
    for (let row = next(); !row.done; row = next()) yield row.value;
  }

  async transaction<T>(work: (db: Sqlite) => Promise<T>): Promise<T> {
    if (this.inTransaction) return work(this);
    const { connection } = this;
    while (underWay.has(connection.file)) await underWay.get(connection.file);
    const own = new Sqlite(this.path, connection, this.connections, true);
    const committed = (async () => {
      try {
        await own.run("BEGIN IMMEDIATE");
        const result = await work(own);
        await own.run("COMMIT");
        return result;
      } catch (error) {
        // SQLite ends the transaction itself on some errors, such as a full disk.
        if (connection.driver.isOpen && connection.driver.isTransaction) await own.run("ROLLBACK");
        throw error;
      } finally {
        underWay.delete(connection.file);
      }
    })();
    underWay.set(
      connection.file,
      committed.catch(() => {}),
    );
    return committed;
  }

  async snapshot<T>(work: (db: Sqlite) => Promise<T>): Promise<T> {
    // A store in memory can have no second connection.
    if (this.inTransaction || this.path === ":memory:") return this.transaction(work);
    const connection = this.connections.pop() ?? connect(this.path, this.connection.file);
    const own = new Sqlite(this.path, connection, this.connections, true);
    await own.run("BEGIN");
    try {
      return await work(own);
    } finally {
      await own.run("ROLLBACK");
      this.connections.push(connection);
    }
  }

  async has(table: string, column?: string): Promise<boolean> {
    const sql = "SELECT 1 FROM pragma_table_info(?) WHERE name = coalesce(?, name)";
    return (await this.get(sql, table, column ?? null)) !== undefined;
  }

  async version(): Promise<string> {
    return String(await this.value("SELECT data_version + total_changes() FROM pragma_data_version"));
  }

  async usedBytes(): Promise<number> {
    const sql = `SELECT (page_count - freelist_count) * page_size
                 FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
    return (await this.value<number>(sql)) ?? 0;
  }

  compact(): Promise<void> {
    return this.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  close(): Promise<void> {
    const { driver } = this.connection;
    return this.whenFree(() => {
      for (const spare of this.connections.splice(0)) spare.driver.close();
      // The driver lets go of the file only when its statements are collected. Until then a copy would lack the log's writes.
      orUndefined(() => driver.exec("PRAGMA wal_checkpoint(PASSIVE)"));
      driver.close();
    });
  }

  /** Only those who may add traces need the latest format, so an older store that is read-only still opens. */
  private async migrate(addsTraces: boolean): Promise<void> {
    // Before anything is written, so that a file which is not ours to change stays as it is.
    const outdated = (await this.format()) < (addsTraces ? MIGRATIONS.length : OLDEST_READABLE);
    await this.useWriteAheadLog();
    await this.exec("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 10000");
    if (!outdated) return;
    await this.transaction(async (db) => {
      for (const step of MIGRATIONS.slice(await db.format())) await db.exec(step);
      await db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  /** SQLite does not wait for the lock that this switch takes, and two processes may make one store at once. */
  private async useWriteAheadLog(): Promise<void> {
    for (let tries = 100; ; tries--) {
      try {
        return await this.exec("PRAGMA journal_mode = WAL");
      } catch (error) {
        if (tries === 0 || !messageOf(error).endsWith(LOCKED)) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      }
    }
  }

  private async format(): Promise<number> {
    const { id, format, tables } = (await this.get(
      `SELECT application_id AS id, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )) as { id: number; format: number; tables: number };
    if (id !== APPLICATION_ID && tables > 0) {
      throw new UserError(`${this.path}: this database is not a toolquake store. Choose another with --db`);
    }
    refuseNewer(this.path, format);
    return format;
  }

  private exec(sql: string): Promise<void> {
    return this.whenFree(() => this.connection.driver.exec(sql));
  }

  private prepared(sql: string): StatementSyncInstance {
    return cached(this.connection.statements, sql, () => this.connection.driver.prepare(sql));
  }

  private async whenFree<T>(work: () => T): Promise<T> {
    const { file } = this.connection;
    while (!this.inTransaction && underWay.has(file)) await underWay.get(file);
    return guarded(this.path, work);
  }
}

function connect(path: string, file: string): Connection {
  const driver = guarded(path, () => new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS }));
  return { driver, statements: new Map(), file };
}

function guarded<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
    throw new StoreError(`${path}: ${BY_SQLITE_CODE[code] ?? messageOf(error)}`, code === SQLITE_CONSTRAINT);
  }
}
