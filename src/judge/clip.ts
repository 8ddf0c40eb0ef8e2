import { sum } from "../core/collections.js";
import { unicodeEscape } from "../core/words.js";

/** Keeps the start and the end, and says what is missing between them. */
export function clip(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const head = text.slice(0, Math.ceil(chars * 0.7)).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(-Math.floor(chars * 0.3)).replace(/^[\udc00-\udfff]/, "");
  return `${head}[… ${text.length - head.length - tail.length} characters cut …]${tail}`;
}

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
