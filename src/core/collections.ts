export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function tabulate<Key extends string, T>(keys: readonly Key[], value: (key: Key) => T): Record<Key, T> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, T>;
}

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
