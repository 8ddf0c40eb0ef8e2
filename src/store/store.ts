import { Database } from "./database.js";
import { GroupCommit } from "./group-commit.js";
import { Ledger } from "./ledger.js";
import { type Pruned, type Pruning, prune } from "./prune.js";
import { RunStore } from "./runs.js";
import { TraceStore } from "./traces.js";

/** Everything that toolquake keeps. The methods are async, so that a server database can follow. */
export class Store {
  readonly traces: TraceStore;
  readonly ledger: Ledger;
  readonly runs: RunStore;
  private readonly db: Database;
  private readonly commits: GroupCommit;

  constructor(
    readonly path: string,
    options: { create: boolean },
  ) {
    this.db = new Database(path, options);
    this.commits = new GroupCommit(this.db);
    this.traces = new TraceStore(this.db, this.commits);
    this.ledger = new Ledger(this.db, this.commits);
    this.runs = new RunStore(this.db);
  }

  prune(pruning: Pruning): Promise<Pruned> {
    return prune(this.db, pruning);
  }

  /** Gives the room of what was deleted back to the disk. It locks the store meanwhile. */
  async compact(): Promise<void> {
    this.db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.commits.flush();
    this.db.close();
  }
}
