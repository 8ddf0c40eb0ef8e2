import { messageOf, SandboxError, UserError } from "../core/errors.js";

export type Parameter = string | number | null;

export const DAMAGED = "the store is damaged, or is not a database. Move it away, or choose another with --db";

/** What goes wrong with a database, as one plain line. */
export class StoreError extends UserError {
  constructor(
    message: string,
    /** The database works, and has refused what was written. */
    readonly refused = false,
  ) {
    super(message);
  }
}

export class NoStore extends UserError {
  constructor(path: string) {
    super(`${path}: there is no store here. toolquake serve makes one; name another with --db`);
  }
}

export function storeFailed(cause: unknown): SandboxError {
  return new SandboxError("store_failed", `The sandbox could not use its store: ${messageOf(cause)}`, 503);
}

/** Whatever went wrong, as a refusal that is marked as ours. */
export function ownFailure(error: unknown): SandboxError {
  if (error instanceof SandboxError) return error;
  return error instanceof StoreError
    ? storeFailed(error)
    : new SandboxError("internal", `The sandbox failed: ${messageOf(error)}`);
}

/** Of rows that were asked for with a limit of one more: where the next, older page starts, if there is one. */
export function nextCursor(rows: { key: number }[], limit: number): number | null {
  return rows.length > limit ? (rows[limit - 1]?.key ?? null) : null;
}

export interface TransactionOptions {
  /** No other transaction may be under way. It is refused where one stays for long. */
  alone?: boolean;
}

/** SQLite or PostgreSQL. The store's SQL is the part of SQLite's that `postgres-schema.ts` makes PostgreSQL understand too. */
export abstract class Database {
  /** As it may be printed. */
  abstract readonly path: string;
  abstract readonly kind: "sqlite" | "postgres";
  /** The same object in all its transactions and snapshots. */
  abstract readonly connections: object;

  abstract all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]>;

  /** Gives how many rows it changed. */
  abstract run(sql: string, ...parameters: Parameter[]): Promise<number>;

  /** The work must use only the database that it is given. Inside another transaction, it is part of that one. */
  abstract transaction<T>(work: (db: Database) => Promise<T>, options?: TransactionOptions): Promise<T>;

  /** All that the work reads from the database that it is given is as it was at one moment. Writers do not wait for it. */
  abstract snapshot<T>(work: (db: Database) => Promise<T>): Promise<T>;

  /** An older file is read as it is, and lacks the later tables and columns. */
  abstract has(table: string, column?: string): Promise<boolean>;

  /** Changes whenever anything is written, by this connection or another. */
  abstract version(): Promise<string>;

  /** Without the room that deleted rows have left free. */
  abstract usedBytes(): Promise<number>;

  /** Gives that room back to the disk. It locks the store meanwhile. */
  abstract compact(): Promise<void>;

  abstract close(): Promise<void>;

  /** Asks other processes to wait with work of this name, and gives the function that ends that. It is no guarantee. */
  async takeTurn(_name: string): Promise<() => void> {
    return () => {};
  }

  async get<Row>(sql: string, ...parameters: Parameter[]): Promise<Row | undefined> {
    return (await this.all<Row>(sql, ...parameters))[0];
  }

  /** The values of a query's only column. */
  async column<Value>(sql: string, ...parameters: Parameter[]): Promise<Value[]> {
    return (await this.all<Record<string, Value>>(sql, ...parameters)).flatMap((row) => Object.values(row));
  }

  async value<Value>(sql: string, ...parameters: Parameter[]): Promise<Value | undefined> {
    return Object.values((await this.get<Record<string, Value>>(sql, ...parameters)) ?? {})[0];
  }

  /** Reads a column of JSON. */
  parse<T>(json: string): T {
    try {
      return JSON.parse(json);
    } catch {
      throw new StoreError(`${this.path}: ${DAMAGED}`);
    }
  }
}
