import { isObject, type JsonObject, tryParse } from "../core/json.js";

/** Each start is scanned to its end, so their number is bounded. */
const MAX_STARTS = 200;

/** The JSON objects in a text, whatever fences or prose surround them. Inner ones follow their outer one. */
export function objectsIn(text: string): JsonObject[] {
  return [...text.matchAll(/\{\s*"/g)]
    .slice(0, MAX_STARTS)
    .map(({ index }) => tryParse(text.slice(index, endOfObject(text, index))))
    .filter(isObject);
}

function endOfObject(text: string, start: number): number {
  let [depth, quoting] = [0, false];
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === "\\") at++;
    else if (char === '"') quoting = !quoting;
    else if (!quoting && char === "{") depth++;
    else if (!quoting && char === "}" && --depth === 0) return at + 1;
  }
  return start;
}
