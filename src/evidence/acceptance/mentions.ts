import { escapeRegex } from "../../core/words.js";
import { plainText } from "../../reading/clauses.js";
import type { Fact } from "../../scenario/scenario.js";

function loose(text: string): string {
  return plainText(text)
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})|`/g, "")
    .replace(/[\s‐-–-]+/g, " ")
    .trim();
}

/** Whole words and whole numbers: "180" is not in "1800" or "180.50", nor "Pro" in "product". */
function patternOf(phrase: string): RegExp {
  const words = loose(phrase) || phrase;
  const before = /^\d/.test(words) ? "(?<!\\d|\\d\\.)" : /^[a-z]/.test(words) ? "(?<![a-z\\d])" : "";
  const after = /\d$/.test(words) ? "(?!\\d|\\.0*[1-9])" : /[a-z]$/.test(words) ? "s?(?![a-z])" : "";
  return new RegExp(before + escapeRegex(words) + after);
}

/** The facts of which the text has a phrase. */
export function factsIn(text: string, facts: readonly Fact[]): Fact[] {
  const words = loose(text);
  return facts.filter(({ any_of }) => any_of.some((phrase) => patternOf(phrase).test(words)));
}
