export class Tally {
  private readonly counts = new Map<string, number>();

  of(key: string): number {
    return this.counts.get(key) ?? 0;
  }

  entries(): Iterable<[string, number]> {
    return this.counts;
  }

  /** Gives the count as it was before. */
  add(key: string, by = 1): number {
    const before = this.of(key);
    this.counts.set(key, before + by);
    return before;
  }
}
