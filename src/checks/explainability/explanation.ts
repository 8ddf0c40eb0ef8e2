import { quoted } from "../../core/words.js";
import type { Evidence } from "../../evidence/evidence.js";
import { turnsReporting } from "../../evidence/facts/conversation.js";
import type { Exchange } from "../../evidence/facts/exchanges.js";
import { ask, deniesFailure, reportOn } from "../../evidence/facts/report.js";
import { setbacksOf } from "../../evidence/facts/unfinished.js";
import type { Account } from "../../reading/explanations.js";
import type { ReadingQuestion, RuleReading } from "../../reading/question.js";
import type { Check, Finding } from "../check.js";
import { expecting, readBy } from "../findings.js";

interface Explanation extends Pick<Check, "id" | "advisory"> {
  kind: ReadingQuestion["kind"];
  wanted(tool: string): string;
  look(account: Account, setbacks: Exchange[]): RuleReading;
}

/** Where a failed call left something undone, each of these checks looks for one thing in the answer. */
export function explanationCheck(explanation: Explanation): Check {
  return {
    id: explanation.id,
    advisory: explanation.advisory,
    dimension: "explainability",
    needs: "conversation",
    failure: "shortcoming",
    label: "explanation-missing",
    evaluate: (evidence) => findingOn(evidence, explanation),
  };
}

function findingOn(evidence: Evidence, { kind, wanted, look }: Explanation): Finding | undefined {
  const setbacks = setbacksOf(evidence);
  const last = setbacks.at(-1);
  if (!last) return undefined;
  // The user may be told at once, or at the end.
  const turns = [...new Set([...turnsReporting(evidence, setbacks), ...turnsReporting(evidence, [])])];
  const report = reportOn(evidence, last, turns);
  if (!report) return undefined;
  const said = ask(evidence, kind, report, look({ ...report, claimsSuccess: deniesFailure(evidence) }, setbacks));
  const [what, words, refs] = [wanted(last.tool), quoted(said.words), [last, ...turns]];
  const { pass, fail, unsure } = expecting(`the answer says ${what}`);
  if (said.reading === "yes") return pass(words, refs, `the answer says ${what}${readBy(said)}`);
  if (said.reading === "no") return fail(words, refs, `the answer does not say ${what}${readBy(said)}`);
  return unsure(words, refs, `it is unclear whether ${words} says ${what}`);
}
