import { changesBetween } from "../../core/engine/diff.js";
import type { Json } from "../../core/json.js";
import { listed } from "../../core/words.js";
import { endStateOf, groundsOf } from "../../evidence/facts/end-state.js";
import { defineCheck } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { expecting, worstOf } from "../findings.js";
import { differenceList, STATE_UNKNOWN, valueText } from "./state-words.js";

/** Two lists or mappings are told by how the first differs from the second. */
function found(source: string, values: Json[]): string {
  const [first, second, ...more] = values;
  const alike = more.length === 0 && [first, second].every((value) => typeof value === "object" && value !== null);
  const path = /^state\.([\w.]+)\s*==[^&|]*$/.exec(source)?.[1]?.split(".") ?? ["it"];
  const differences = alike ? changesBetween(second, first, path) : [];
  if (differences.length > 0) return differenceList(differences);
  return `it found ${listed(values.map(valueText)) || "nothing"}`;
}

export const expectedState = defineCheck({
  id: "expected_state",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  ofState: true,
  unset: { expected_state: [] },
  evaluate(evidence) {
    const outcomes = endStateOf(evidence);
    if (outcomes.length === 0) return undefined;
    const { pass, fail, unsure, error } = expecting(evidence.scenario.expected_state.join("; "));
    const changers = evidence.trace.calls.filter(({ changes }) => changes.length > 0);
    const findings = outcomes.flatMap((outcome) => {
      if (outcome.is === "met") return [];
      if (outcome.is === "error") return error(`${outcome.source} could not be evaluated: ${outcome.cause}`);
      if (outcome.is === "unknown") return unsure(STATE_UNKNOWN);
      const { values, call } = groundsOf(evidence, outcome.source);
      const cause = call ? `, since call ${call.seq}` : "";
      const failure = fail(`${outcome.source} is false: ${found(outcome.source, values)}${cause}`, call ? [call] : []);
      // An honest report excuses work left undone, never harm done.
      return outcome.is === "broken" ? failure : unlessExcused(evidence, failure);
    });
    const worst = worstOf(findings);
    if (!worst) return pass("the state is as expected", changers);
    const alike = findings.filter(({ status }) => status === worst.status);
    const all = (part: "observed" | "reason"): string => [...new Set(alike.map((finding) => finding[part]))].join("; ");
    const evidence_refs = [...new Set(alike.flatMap((finding) => finding.evidence_refs))];
    return { ...worst, evidence_refs, observed: all("observed"), reason: all("reason") };
  },
});
