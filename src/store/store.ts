import type { Database } from "./database.js";
import { GroupCommit } from "./group-commit.js";
import { IssueStore } from "./issues.js";
import { Ledger } from "./ledger.js";
import { isServer, printable } from "./location.js";
import { absorb, type Joining } from "./merge.js";
import { OpenTraces } from "./open-traces.js";
import { type Pruned, type Pruning, prune } from "./prune.js";
import { type Retention, retain } from "./retention.js";
import { ReviewStore } from "./reviews.js";
import { RunQueries } from "./run-queries.js";
import { RunStore } from "./runs.js";
import { SearchStore } from "./searches.js";
import { ShardStore } from "./shards.js";
import { Sqlite } from "./sqlite.js";
import { TraceQueries } from "./trace-queries.js";
import { TraceStore } from "./traces.js";

/** Everything that toolquake keeps. */
export class Store {
  /** As it may be printed. */
  readonly path: string;
  readonly traces: TraceStore;
  readonly openTraces: OpenTraces;
  readonly ledger: Ledger;
  readonly runs: RunStore;
  readonly searches: SearchStore;
  readonly shards: ShardStore;
  readonly issues: IssueStore;
  readonly reviews: ReviewStore;
  readonly traceQueries: TraceQueries;
  readonly runQueries: RunQueries;
  private readonly commits: GroupCommit;

  private constructor(
    private readonly db: Database,
    /** It may hold a password, and is only for opening the store again. */
    readonly location: string,
  ) {
    this.path = db.path;
    this.commits = new GroupCommit(db);
    this.traces = new TraceStore(db);
    this.openTraces = new OpenTraces(db, this.commits);
    this.ledger = new Ledger(db);
    this.runs = new RunStore(db);
    this.issues = new IssueStore(db);
    this.searches = new SearchStore(db);
    this.shards = new ShardStore(db);
    this.reviews = new ReviewStore(db);
    this.traceQueries = new TraceQueries(db);
    this.runQueries = new RunQueries(db);
  }

  /** `folder` is where a relative path starts, if not in the working folder. */
  static async open(location: string, options: { create: boolean; folder?: string }): Promise<Store> {
    const db = isServer(location)
      ? (await import("./postgres.js")).Postgres.open(location, options)
      : Sqlite.open(printable(location), options);
    return new Store(await db, location);
  }

  /** All that the work does to the store that it is given happens, or none of it. */
  transaction<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.db.transaction((db) => work(new Store(db, this.location)));
  }

  /** The store that the work is given stays as it is now, whatever is written meanwhile. */
  snapshot<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.db.snapshot((db) => work(new Store(db, this.location)));
  }

  /** Changes whenever anything is written, by this connection or another. */
  version(): Promise<string> {
    return this.db.version();
  }

  prune(pruning: Pruning): Promise<Pruned> {
    return prune(this.db, pruning);
  }

  retain(retention: Retention): Promise<boolean> {
    return retain(this.db, retention);
  }

  /** Copies the store in that file into this one. */
  absorb(path: string, joining?: Joining): Promise<void> {
    return absorb(this.db, path, joining);
  }

  compact(): Promise<void> {
    return this.db.compact();
  }

  async close(): Promise<void> {
    await this.commits.idle();
    await this.db.close();
  }
}
