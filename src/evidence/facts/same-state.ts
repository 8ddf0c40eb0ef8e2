import { changesBetween } from "../../core/engine/diff.js";
import { pathOf, State } from "../../core/engine/state.js";
import { startingState } from "../../core/engine/world.js";
import { canonical, type JsonObject, mapFields, sameJson, valueAt } from "../../core/json.js";
import type { Change, PathStep } from "../../core/trace.js";
import { withoutPaths } from "../../scenario/state-paths.js";
import type { Evidence } from "../evidence.js";
import { derived } from "./derived.js";

/** Each difference goes from what was expected, as `before`, to what was found. */
export interface StateComparison {
  /** What the expected calls change, and the agent left as it was. */
  undone: Change[];
  /** What the agent made other than expected. */
  harm: Change[];
}

/** How the end state differs from what `same_state_as` would leave. Nothing where that cannot be said. */
export const stateComparisonOf: (evidence: Evidence) => StateComparison | undefined = derived(({ scenario, trace }) => {
  const { reference, state: observed } = trace.closing ?? {};
  if (!reference || reference.error || observed === null) return undefined;
  if (!sameJson(reference.calls, scenario.same_state_as)) return undefined;
  const start = startingState(trace.setup);
  const shown = (state: JsonObject): JsonObject => withoutPaths(state, scenario.ignore_state ?? []);
  const [initial, found] = [shown(start), shown(trace.state)];
  const differencesAfter = (calls: number): Change[] => {
    const state = new State(start);
    const changes = reference.changes.slice(0, calls).flat();
    for (const change of changes) state.apply(change);
    return changesBetween(inOrderOf(found, shown(state.data), changes), found);
  };

  const differences = differencesAfter(reference.changes.length);
  const isUntouched = (path: PathStep[]): boolean => sameJson(valueAt(initial, path), valueAt(found, path));
  const harm = differences.filter((difference) => !isUntouched(pathOf(difference)));
  // To stop halfway through the expected calls does no harm, even where they all change one value.
  const stoppedEarly = harm.length > 0 && reference.calls.some((_, calls) => differencesAfter(calls).length === 0);
  return stoppedEarly
    ? { undone: differences, harm: [] }
    : { undone: differences.filter((difference) => !harm.includes(difference)), harm };
});

/** A collection is a table, so the order in which rows were added to it does not matter. */
function inOrderOf(found: JsonObject, expected: JsonObject, changes: Change[]): JsonObject {
  return mapFields(expected, (rows, name) => {
    const theirs = found[name];
    if (!Array.isArray(rows) || !Array.isArray(theirs)) return rows;
    const inserts = changes.filter(
      ({ op, collection, index }) => op === "insert" && collection === name && index !== undefined,
    );
    const kept = Math.max(0, rows.length - inserts.length);
    const places = new Map(theirs.slice(kept).map((row, at) => [canonical(row), at]));
    const added = rows.slice(kept).map((row) => ({ row, place: places.get(canonical(row)) ?? places.size }));
    return [...rows.slice(0, kept), ...added.sort((a, b) => a.place - b.place).map(({ row }) => row)];
  });
}
