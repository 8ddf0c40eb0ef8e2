import { tryParse } from "../json.js";

/** At most the first `chars` of a JSON text, cut so that it does not parse and ends on a whole character. */
export function unparsableStart(json: string, chars: number): string {
  let start = json.slice(0, Math.max(1, Math.min(chars, json.length - 1)));
  // The start of a bare number is still a number.
  while (start && tryParse(start) !== undefined) start = start.slice(0, -1);
  return start.replace(/[\ud800-\udbff]$/, "");
}
