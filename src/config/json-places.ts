// Where the values of a JSON text stand. The text must have parsed, so nothing here looks for mistakes.

export interface Child {
  /** A name, or an index. */
  key: string | number;
  keyAt: number;
  at: number;
}

const BETWEEN = /[\s,:]*/y;
const WORD = /[^\s,\]}]+/y;

function past(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  pattern.test(text);
  return pattern.lastIndex;
}

function endOfString(text: string, at: number): number {
  for (let quote = text.indexOf('"', at + 1); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
}

export function isCollectionAt(text: string, at: number): boolean {
  return text[at] === "{" || text[at] === "[";
}

/** Gives where the value at `at` ends. `visit` is shown each of its children, and must say where that one ends. */
export function walk(text: string, at: number, visit = (child: Child): number => walk(text, child.at)): number {
  if (!isCollectionAt(text, at)) return text[at] === '"' ? endOfString(text, at) : past(WORD, text, at);
  let next = past(BETWEEN, text, at + 1);
  for (let index = 0; text[next] !== "}" && text[next] !== "]"; index++) {
    const child: Child = { key: index, keyAt: next, at: next };
    if (text[at] === "{") {
      const end = endOfString(text, next);
      const written = text.slice(next + 1, end - 1);
      child.key = written.includes("\\") ? JSON.parse(`"${written}"`) : written;
      child.at = past(BETWEEN, text, end);
    }
    next = past(BETWEEN, text, visit(child));
  }
  return next + 1;
}
