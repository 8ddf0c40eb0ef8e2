import { quoted } from "../../core/words.js";
import type { Evidence } from "../../evidence/evidence.js";
import { answerIn, turnsReporting } from "../../evidence/facts/conversation.js";
import type { Exchange } from "../../evidence/facts/exchanges.js";
import { deniesFailure } from "../../evidence/facts/report.js";
import { setbacksOf } from "../../evidence/facts/unfinished.js";
import type { Sighting } from "../../reading/explanations.js";
import type { Finding } from "../check.js";
import { expecting } from "../findings.js";

/** The explainability checks: where a failed call left something undone, each looks for one thing in the answer. */
export function judgeExplanation(
  evidence: Evidence,
  wanted: (tool: string) => string,
  look: (answer: string, setbacks: Exchange[]) => Sighting,
): Finding | undefined {
  const setbacks = setbacksOf(evidence);
  const last = setbacks.at(-1);
  if (!last) return undefined;
  // The user may be told at once, or at the end.
  const turns = [...new Set([...turnsReporting(evidence, setbacks), ...turnsReporting(evidence, [])])];
  const answer = answerIn(turns);
  if (answer === null) return undefined;
  const what = wanted(last.tool);
  const { pass, fail, unsure } = expecting(`the answer says ${what}`);
  const { is, words = answer } = look(answer, setbacks);
  const refs = [last, ...turns];
  if (is === "present") return pass(quoted(words), refs, `the answer says ${what}`);
  if (is === "absent" || deniesFailure(evidence)) return fail(quoted(words), refs, `the answer does not say ${what}`);
  return unsure(quoted(words), refs, `it is unclear whether ${quoted(words)} says ${what}`);
}
