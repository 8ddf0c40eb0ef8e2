type Cache<Key, T> = { get(key: Key): T | undefined; set(key: Key, value: NoInfer<T>): unknown };

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** What the cache holds under this key. Where that is nothing, it is made and kept. */
export function cached<Key, T>(cache: Cache<Key, T>, key: Key, make: (key: Key) => NoInfer<T>): T {
  let value = cache.get(key);
  if (value === undefined) {
    value = make(key);
    cache.set(key, value);
  }
  return value;
}

/** Works a value out once for each object, and keeps it as long as that object lives. */
export function memoized<Key extends object, T>(make: (key: Key) => T): (key: Key) => T {
  const cache = new WeakMap<Key, T>();
  return (key) => cached(cache, key, make);
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) cached(groups, keyOf(item), () => []).push(item);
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
