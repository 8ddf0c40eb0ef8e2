import { sum } from "../core/collections.js";
import { unicodeEscape } from "../core/words.js";

/** One line of JSON with no angle bracket in it, so that nothing inside can end the block that quotes it. */
export function quote(value: unknown): string {
  return JSON.stringify(value).replace(/[<>\u007f-\u009f\u2028\u2029]/g, unicodeEscape);
}

/** Quotes items from both ends of a list while they fit. The first and the last always do. */
export function clipList<Item>(items: readonly Item[], chars: number, describe: (item: Item) => object): string[] {
  const [head, tail]: [string[], string[]] = [[], []];
  for (let taken = 0; taken < items.length; taken++) {
    const fromStart = taken % 2 === 0;
    const line = quote(describe(items.at(fromStart ? head.length : -tail.length - 1) as Item));
    if (taken >= 2 && sum([...head, ...tail, line].map(({ length }) => length)) > chars) {
      const [from, to] = [head.length + 1, items.length - tail.length];
      return [...head, quote({ cut: `entries ${from} to ${to} of ${items.length} are left out` }), ...tail];
    }
    if (fromStart) head.push(line);
    else tail.unshift(line);
  }
  return [...head, ...tail];
}
