import type { CheckResult } from "../evidence/documents.js";

const CALL_NUMBERS = /\bcalls? \d+(?:(?:, | and | to )\d+)*(?: more)?/g;
/** A quotation, or a word with its unit if it has one. */
const PHRASE = /"(?:[^"\\]|\\.){0,1000}"|\w+(?:\.\d+)?(?: (?:ms|s|times?)\b)?/g;

/**
 * Equal for results in which the same thing is wrong. It leaves out what differs from one attempt to the next:
 * the numbers of calls, and any quotation, figure or id that the expectation itself does not name.
 */
export function gistOf({ check_id, expected, reason }: CheckResult): string {
  const named = new Set(expected.match(PHRASE));
  const mask = (phrase: string): string => (/^"|\d/.test(phrase) && !named.has(phrase) ? "_" : phrase);
  return `${check_id} ${reason.replace(CALL_NUMBERS, "calls").replace(PHRASE, mask)}`;
}
