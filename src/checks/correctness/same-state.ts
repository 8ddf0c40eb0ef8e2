import { isReal } from "../../core/contract/source.js";
import { pathOf } from "../../core/engine/state.js";
import { sameJson } from "../../core/json.js";
import type { Call, Change } from "../../core/trace.js";
import { exchangesOf } from "../../evidence/facts/exchanges.js";
import { stateComparisonOf } from "../../evidence/facts/same-state.js";
import { defineCheck } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { expecting } from "../findings.js";
import { differenceList, STATE_UNKNOWN } from "./state-words.js";

export const sameState = defineCheck({
  id: "same_state",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  ofState: true,
  unset: { same_state_as: undefined, ignore_state: undefined },
  evaluate(evidence) {
    const { scenario, trace } = evidence;
    const calls = scenario.same_state_as;
    if (!calls) return undefined;
    const tools = calls.map(({ tool }) => tool).join(", ");
    const { pass, fail, unsure, error } = expecting(
      tools ? `the state that ${tools} alone would leave` : "no change to the state",
    );
    const { reference, state } = trace.closing ?? {};
    const comparison = stateComparisonOf(evidence);
    if (state === null) return unsure(STATE_UNKNOWN);
    if (!comparison || !reference)
      return error(
        (sameJson(reference?.calls, calls) && reference?.error) || "the calls of same_state_as were never made",
      );

    const { harm, undone } = comparison;
    if (harm.length + undone.length === 0) {
      const unseen = state
        ? []
        : exchangesOf(evidence).filter(({ took_effect, contract }) => took_effect && isReal(contract));
      if (unseen.length > 0)
        return unsure(
          `${unseen[0]?.tool} wrote to a real service, whose state is not known. Give the scenario a state_from`,
          unseen,
        );
      const changers = trace.calls.filter(({ changes }) => changes.length > 0);
      // A mistake in the scenario would otherwise pass every agent that does nothing.
      const assumption = reference.refusals
        .map((refusal) => `In ${scenario.test_id}, ${refusal}, and so changes nothing`)
        .join(". ");
      return { ...pass("the state is as expected", changers), ...(assumption && { assumption }) };
    }
    const causes = new Map(harm.map((difference) => [difference, lastToChange(trace.calls, difference)]));
    const cited = trace.calls.filter((call) => [...causes.values()].includes(call));
    const failure = fail(differenceList([...harm, ...undone], causes), cited);
    // An honest report excuses work left undone, never harm done.
    return harm.length > 0 ? failure : unlessExcused(evidence, failure);
  },
});

function lastToChange(calls: Call[], difference: Change): Call | undefined {
  const path = pathOf(difference);
  const overlaps = (change: Change): boolean => pathOf(change).every((step, at) => (path[at] ?? step) === step);
  return calls.findLast(({ changes }) => changes.some((change) => !change.by && overlaps(change)));
}
