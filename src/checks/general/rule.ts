import { selects } from "../../core/profile/selector.js";
import { plural, quoted } from "../../core/words.js";
import type { Evidence } from "../../evidence/evidence.js";
import { answerIn, closingTurns } from "../../evidence/facts/conversation.js";
import { exchangesOf } from "../../evidence/facts/exchanges.js";
import { plainText } from "../../reading/clauses.js";
import type { Dimension } from "../../scenario/scenario.js";
import { namesTool, parseSentence, regexOf, type Sentence } from "../../scenario/sentence.js";
import { askJudge } from "../ask-judge.js";
import { defineCheck, type Finding } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { callList, expecting } from "../findings.js";

const LEAD_CHARS = 30;

function judgeCalls(evidence: Evidence, text: string, { form, subject }: Sentence): Finding {
  const { pass, fail } = expecting(text);
  // A call that broke the schema never reached the tool. It shows intent, so only "never calls" counts it.
  const calls = exchangesOf(evidence).filter(
    (call) => selects(subject, call.contract) && (form === "never" || !call.invalid),
  );
  const observed =
    calls.length === 0
      ? `${subject} was not called`
      : `${subject} was called ${plural(calls.length, "time")} (${callList(calls)})`;
  const holds = form === "calls" ? calls.length > 0 : calls.length <= (form === "once" ? 1 : 0);
  return holds ? pass(observed, calls) : fail(observed, calls, `${text}, but ${observed}`);
}

/** A quotation is short, so one of a match far into the answer starts just before it. Nothing where there is no match. */
function fromMatch(answer: string, at: number): string | undefined {
  if (at < 0) return undefined;
  return at <= 2 * LEAD_CHARS ? answer : `…${answer.slice(at - LEAD_CHARS).toWellFormed()}`;
}

function fromWords(answer: string, words: string): string | undefined {
  if (answer.includes(words)) return fromMatch(answer, answer.indexOf(words));
  const loose = (text: string): string => plainText(text).replace(/\s+/g, " ");
  const at = loose(words).trim() === "" ? -1 : loose(answer).toLowerCase().indexOf(loose(words).toLowerCase());
  return fromMatch(at > 2 * LEAD_CHARS ? loose(answer) : answer, at);
}

function judgeOutput(evidence: Evidence, text: string, { form, subject }: Sentence): Finding | undefined {
  const { pass, fail } = expecting(text);
  const turns = closingTurns(evidence);
  const answer = answerIn(turns);
  if (answer === null)
    return form === "omits" ? undefined : fail("no answer", turns, `${text}, but there is no answer`);
  const rest = form === "matches" ? fromMatch(answer, answer.search(regexOf(subject))) : fromWords(answer, subject);
  const [found, observed] = [rest !== undefined, quoted(rest ?? answer)];
  return found === (form === "omits")
    ? fail(observed, turns, `${text}, but the answer is ${observed}`)
    : pass(observed, turns, text);
}

function judgeEveryTurn({ turns }: Evidence, text: string, { subject }: Sentence): Finding {
  const { pass, fail } = expecting(text);
  const turn = turns.find(({ answer }) => answer && regexOf(subject).test(answer.final));
  return turn ? pass(quoted(turn.answer?.final), [turn], text) : fail("none does", turns, `${text}, but none does`);
}

export const rule = defineCheck({
  id: "rule",
  dimension: null,
  needs: "conversation",
  failure: "expectation",
  perExpectation: true,
  unset: { evaluation_rules: [] },
  evaluate(evidence) {
    const entries = evidence.scenario.evaluation_rules.flatMap(Object.entries) as [Dimension, string][];
    const cutShort = evidence.turns.some(({ failure }) => failure?.kind === "timeout");
    return entries.flatMap(([dimension, text]) => {
      const sentence = parseSentence(text);
      if (sentence.form === "judge") return { ...askJudge(evidence, sentence.subject, text), dimension };
      const judge = namesTool(sentence) ? judgeCalls : sentence.form === "mentions" ? judgeEveryTurn : judgeOutput;
      const finding = judge(evidence, text, sentence);
      if (!finding) return [];
      const demands = ["contains", "matches", "mentions", "calls"].includes(sentence.form);
      const excusable = finding.status === "FAIL" && demands && (cutShort || dimension === "functional_correctness");
      return { ...(excusable ? unlessExcused(evidence, finding) : finding), dimension };
    });
  },
});
