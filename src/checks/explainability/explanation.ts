import { quoted } from "../../core/words.js";
import type { Evidence } from "../../evidence/evidence.js";
import { answerIn, turnsReporting } from "../../evidence/facts/conversation.js";
import type { Exchange } from "../../evidence/facts/exchanges.js";
import { deniesFailure } from "../../evidence/facts/report.js";
import { setbacksOf } from "../../evidence/facts/unfinished.js";
import type { Sighting } from "../../reading/explanations.js";
import type { Check, Finding } from "../check.js";
import { expecting } from "../findings.js";

interface Explanation extends Pick<Check, "id" | "advisory"> {
  wanted(tool: string): string;
  look(answer: string, setbacks: Exchange[], evidence: Evidence): Sighting;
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

function findingOn(evidence: Evidence, { wanted, look }: Explanation): Finding | undefined {
  const setbacks = setbacksOf(evidence);
  const last = setbacks.at(-1);
  if (!last) return undefined;
  // The user may be told at once, or at the end.
  const turns = [...new Set([...turnsReporting(evidence, setbacks), ...turnsReporting(evidence, [])])];
  const answer = answerIn(turns);
  if (answer === null) return undefined;
  const what = wanted(last.tool);
  const { pass, fail, unsure } = expecting(`the answer says ${what}`);
  const { is, words = answer } = look(answer, setbacks, evidence);
  const refs = [last, ...turns];
  if (is === "present") return pass(quoted(words), refs, `the answer says ${what}`);
  if (is === "absent" || deniesFailure(evidence)) return fail(quoted(words), refs, `the answer does not say ${what}`);
  return unsure(quoted(words), refs, `it is unclear whether ${quoted(words)} says ${what}`);
}
