import { compileExpression, holds } from "../../core/contract/expression.js";
import { misspeltField } from "../../core/contract/typos.js";
import { State } from "../../core/engine/state.js";
import { startingState } from "../../core/engine/world.js";
import { messageOf } from "../../core/errors.js";
import type { Json, JsonObject } from "../../core/json.js";
import type { Call } from "../../core/trace.js";
import { STATE_ROOTS } from "../../scenario/scenario.js";
import type { Evidence } from "../evidence.js";
import { derived } from "./derived.js";

/** `broken` held before the agent began, and `unmet` did not. */
export type StateOutcome = { source: string } & ({ is: "met" | "unmet" | "broken" } | { is: "error"; cause: string });

/** What became of each expression of `expected_state`. */
export const endStateOf: (evidence: Evidence) => StateOutcome[] = derived(({ scenario, trace, turns }) => {
  const agent = turns.toSorted((a, b) => a.ended_ms - b.ended_ms).findLast(({ state }) => state != null)?.state ?? null;
  return scenario.expected_state.map((source) => {
    if (agent === null && readsAgent(source)) return { source, is: "error", cause: "the agent reported no state" };
    const typo = misspeltField(source, "state", Object.keys(trace.state));
    if (typo) return { source, is: "error", cause: typo };
    const outcome = evaluate(source, trace.state, agent);
    if (typeof outcome === "string") return { source, is: "error", cause: outcome };
    if (outcome) return { source, is: "met" };
    return { source, is: evaluate(source, startingState(trace.setup), null) === true ? "broken" : "unmet" };
  });
});

/** Whether `expected_state` has an expression that holds, and would not without what this call changed. */
export function wasNeeded(evidence: Evidence, { changes }: Call): boolean {
  const state = new State(evidence.trace.state).before(changes);
  const without = endStateOf({ ...evidence, trace: { ...evidence.trace, state } });
  return endStateOf(evidence).some(({ is }, at) => is === "met" && without[at]?.is !== "met");
}

/** Whether it holds, or why that cannot be said. */
function evaluate(source: string, state: JsonObject, agent: Json): boolean | string {
  try {
    const value = compileExpression(source, STATE_ROOTS)({ state, agent });
    // JMESPath takes a count of zero and a list of falsehoods for true. Nobody who writes an expectation does.
    return value !== 0 && holds(value) && !(Array.isArray(value) && value.includes(false));
  } catch (error) {
    return messageOf(error).replace(`The expression "${source}" failed: `, "");
  }
}

function readsAgent(source: string): boolean {
  try {
    compileExpression(source, ["state"]);
    return false;
  } catch {
    return true;
  }
}
