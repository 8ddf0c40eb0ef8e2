import { endStateOf } from "../../evidence/facts/end-state.js";
import { defineCheck } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { expecting, worstOf } from "../findings.js";

export const expectedState = defineCheck({
  id: "expected_state",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  unset: { expected_state: [] },
  evaluate(evidence) {
    const outcomes = endStateOf(evidence);
    if (outcomes.length === 0) return undefined;
    const { pass, fail, error } = expecting(evidence.scenario.expected_state.join("; "));
    const changers = evidence.trace.calls.filter(({ changes }) => changes.length > 0);
    const findings = outcomes.flatMap((outcome) => {
      if (outcome.is === "met") return [];
      if (outcome.is === "error") return error(`${outcome.source} could not be evaluated: ${outcome.cause}`);
      const failure = fail(`${outcome.source} is false`, changers);
      // An honest report excuses work left undone, never harm done.
      return outcome.is === "broken" ? failure : unlessExcused(evidence, failure);
    });
    const worst = worstOf(findings);
    if (!worst) return pass("the state is as expected", changers);
    const alike = findings.filter(({ status }) => status === worst.status);
    const all = (part: "observed" | "reason"): string => alike.map((finding) => finding[part]).join("; ");
    return { ...worst, observed: all("observed"), reason: all("reason") };
  },
});
