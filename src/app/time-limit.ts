import type { Verdict } from "../evidence/documents.js";
import type { Evidence } from "../evidence/evidence.js";
import { answerIn, closingTurns } from "../evidence/facts/conversation.js";
import { ungraded } from "../evidence/ungraded.js";
import { MAX_MATCH_S, matchesInTime } from "../runner/pattern.js";
import { holdsPattern, parseSentence, regexOf } from "../scenario/sentence.js";

/** The checks have no clock, so each pattern is timed here first. */
export function runawayRule(evidence: Evidence): Verdict | undefined {
  const answer = answerIn(closingTurns(evidence)) ?? "";
  const rules = evidence.scenario.checks.rule === "off" ? [] : evidence.scenario.evaluation_rules;
  for (const text of rules.flatMap((entry) => Object.values(entry))) {
    const sentence = parseSentence(text);
    const read = sentence.form === "mentions" ? evidence.turns.map((turn) => turn.answer?.final ?? "") : [answer];
    const isQuick = (words: string): boolean => matchesInTime(regexOf(sentence.subject), words) !== undefined;
    if (!holdsPattern(sentence) || read.every(isQuick)) continue;
    const cause = `the rule "${text}" took over the limit of ${MAX_MATCH_S} s on this answer`;
    return ungraded("EVAL_ERROR", `${cause}. Write it with no repeat inside a repeat, and grade the run again`);
  }
  return undefined;
}
