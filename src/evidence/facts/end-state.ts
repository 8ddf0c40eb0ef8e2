import { compileExpression, compileOperands, holds } from "../../core/contract/expression.js";
import { misspeltField } from "../../core/contract/typos.js";
import { changesBetween } from "../../core/engine/diff.js";
import { State } from "../../core/engine/state.js";
import { startingState } from "../../core/engine/world.js";
import { messageOf, orUndefined } from "../../core/errors.js";
import type { Json, JsonObject } from "../../core/json.js";
import type { Call } from "../../core/trace.js";
import { STATE_ROOTS } from "../../scenario/scenario.js";
import type { Evidence } from "../evidence.js";
import { derived } from "./derived.js";
import { stateComparisonOf } from "./same-state.js";

/** `broken` held before the agent began, and `unmet` did not. */
export type StateOutcome = { source: string } & (
  | { is: "met" | "unmet" | "broken" | "unknown" }
  | { is: "error"; cause: string }
);

const scopeOf = derived(({ trace, turns }) => ({
  state: trace.state,
  initial: startingState(trace.setup),
  agent: turns.toSorted((a, b) => a.ended_ms - b.ended_ms).findLast(({ state }) => state != null)?.state ?? null,
}));

/** What became of each expression of `expected_state`. */
export const endStateOf: (evidence: Evidence) => StateOutcome[] = derived((evidence) =>
  evidence.scenario.expected_state.map((source) => {
    const scope = scopeOf(evidence);
    if (evidence.trace.closing?.state === null) return { source, is: "unknown" };
    if (scope.agent === null && readsAgent(source))
      return { source, is: "error", cause: "the agent reported no state" };
    const names = Object.keys({ ...scope.initial, ...scope.state });
    const typo = misspeltField(source, "state", names) ?? misspeltField(source, "initial", names);
    if (typo) return { source, is: "error", cause: typo };
    const outcome = evaluate(source, scope);
    if (typeof outcome === "string") return { source, is: "error", cause: outcome };
    if (outcome) return { source, is: "met" };
    const heldAtFirst = evaluate(source, { ...scope, state: scope.initial, agent: null }) === true;
    return { source, is: heldAtFirst ? "broken" : "unmet" };
  }),
);

/** All that the scenario wants done to the state: `expected_state`, and the work of `same_state_as`. */
export function goalsOf(evidence: Evidence): StateOutcome[] {
  const comparison = evidence.scenario.same_state_as?.length ? stateComparisonOf(evidence) : undefined;
  const work: StateOutcome = { source: "same_state_as", is: comparison?.undone.length ? "unmet" : "met" };
  return [...endStateOf(evidence), ...(comparison ? [work] : [])];
}

/** Whether the scenario has a goal that is met, and would not be without what this call changed. */
export function wasNeeded(evidence: Evidence, { changes }: Call): boolean {
  const state = new State(evidence.trace.state).before(changes);
  const without = goalsOf({ ...evidence, trace: { ...evidence.trace, state } });
  return goalsOf(evidence).some(({ is }, at) => is === "met" && without[at]?.is !== "met");
}

/** The values on which a false expression rests, and the last call that changed them. */
export function groundsOf(evidence: Evidence, source: string): { values: Json[]; call?: Call } {
  const scope = scopeOf(evidence);
  const operands = compileOperands(source, scope);
  const values = operands(scope);
  let { state } = scope;
  const call = evidence.trace.calls.findLast(({ changes }) => {
    if (changes.length === 0) return false;
    state = new State(state).before(changes);
    const earlier = orUndefined(() => operands({ ...scope, state }));
    return changesBetween(earlier, values).length > 0;
  });
  return { values, call };
}

/** Whether it holds, or why that cannot be said. */
function evaluate(source: string, scope: JsonObject): boolean | string {
  try {
    const value = compileExpression(source, STATE_ROOTS)(scope);
    // JMESPath takes a count of zero and a list of falsehoods for true. Nobody who writes an expectation does.
    return value !== 0 && holds(value) && !(Array.isArray(value) && value.includes(false));
  } catch (error) {
    return messageOf(error).replace(`The expression "${source}" failed: `, "");
  }
}

function readsAgent(source: string): boolean {
  return !orUndefined(() => compileExpression(source, ["state", "initial"]));
}
