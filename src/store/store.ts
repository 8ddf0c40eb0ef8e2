import { Database } from "./database.js";
import { GroupCommit } from "./group-commit.js";
import { type Pruning, pruneTraces } from "./prune.js";
import { TraceStore } from "./traces.js";

/** Everything that toolquake keeps. The methods are async, so that a server database can follow. */
export class Store {
  readonly traces: TraceStore;
  private readonly db: Database;
  private readonly commits: GroupCommit;

  constructor(
    readonly path: string,
    options: { create: boolean },
  ) {
    this.db = new Database(path, options);
    this.commits = new GroupCommit(this.db);
    this.traces = new TraceStore(this.db, this.commits);
  }

  prune(pruning: Pruning): Promise<number> {
    return pruneTraces(this.db, pruning);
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
