import { runInNewContext } from "node:vm";
import { orUndefined } from "../core/errors.js";
import type { Verdict } from "../evidence/documents.js";
import type { Evidence } from "../evidence/evidence.js";
import { answerIn, turnsAround } from "../evidence/facts/conversation.js";
import { ungraded } from "../evidence/ungraded.js";
import { parseSentence, regexOf } from "../scenario/sentence.js";

const MAX_MATCH_S = 3;

/** A pattern such as (a+)+ can take years over one answer. The checks have no clock, so each pattern is timed here first. */
export function runawayRule(evidence: Evidence): Verdict | undefined {
  const answer = answerIn(turnsAround(evidence)) ?? "";
  const rules = evidence.scenario.checks.rule === "off" ? [] : evidence.scenario.evaluation_rules;
  for (const text of rules.flatMap((entry) => Object.values(entry))) {
    const { form, subject } = parseSentence(text);
    if (form !== "matches" || endsInTime(regexOf(subject), answer)) continue;
    const cause = `the rule "${text}" took over the limit of ${MAX_MATCH_S} s on this answer`;
    return ungraded("EVAL_ERROR", `${cause}. Write it with no repeat inside a repeat, and grade the run again`);
  }
  return undefined;
}

function endsInTime(pattern: RegExp, answer: string): boolean {
  const timeout = MAX_MATCH_S * 1000;
  return orUndefined(() => runInNewContext("pattern.test(answer)", { pattern, answer }, { timeout })) !== undefined;
}
