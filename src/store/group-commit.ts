import type { Database } from "./database.js";

interface Write {
  lane: string;
  work(): void;
  done(): void;
  failed(error: unknown): void;
}

/** One transaction for all the writes of a turn of the event loop: nearly as quick as writing behind, and loses nothing. */
export class GroupCommit {
  private queue: Write[] = [];

  constructor(private readonly db: Database) {}

  /** Settles once the work is committed. A failure takes the later writes of its `lane` with it, and no others. */
  write(lane: string, work: () => void): Promise<void> {
    // The calls of a turn run as one chain of promises, and this comes right after it.
    if (this.queue.length === 0) process.nextTick(() => this.flush());
    return new Promise((done, failed) => this.queue.push({ lane, work, done, failed }));
  }

  flush(): void {
    const writes = this.queue;
    if (writes.length === 0) return;
    this.queue = [];
    const failures = new Map<string, unknown>();
    const written = new Set<Write>();
    try {
      this.db.transaction(() => {
        for (const write of writes) {
          if (failures.has(write.lane)) continue;
          try {
            write.work();
            written.add(write);
          } catch (error) {
            // SQLite ends the whole transaction on some errors, such as a full disk.
            if (!this.db.inTransaction) throw error;
            failures.set(write.lane, error);
          }
        }
      });
    } catch (error) {
      for (const write of writes) write.failed(error);
      return;
    }
    for (const write of writes) {
      if (written.has(write)) write.done();
      else write.failed(failures.get(write.lane));
    }
  }
}
