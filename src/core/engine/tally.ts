export class Tally {
  // Made on first use, as are the other tables of a trace: most stay empty, and thousands of traces are in memory.
  private counts?: Map<string, number>;

  of(key: string): number {
    return this.counts?.get(key) ?? 0;
  }

  entries(): Iterable<[string, number]> {
    return this.counts ?? [];
  }

  /** Gives the count as it was before. */
  add(key: string, by = 1): number {
    const before = this.of(key);
    this.counts ??= new Map();
    this.counts.set(key, before + by);
    return before;
  }
}
