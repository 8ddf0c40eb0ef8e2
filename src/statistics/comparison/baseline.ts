import { groupBy, tabulate } from "../../core/collections.js";
import type { BaselineCost, PlannedAttempt } from "../../evidence/documents.js";
import type { Scenario } from "../../scenario/scenario.js";
import { COSTS } from "./compare.js";
import { differencesOf, drawsOf, leavesToChance, type Side } from "./conditions.js";

/** What the planned attempts of one scenario are held to: a cost, or why there is none. */
export function baselineFor(
  runId: string,
  earlier: Side | undefined,
  scenario: Scenario,
): (planned: PlannedAttempt) => BaselineCost | string {
  if (!earlier) return () => "the baseline did not run it";
  const changed = differencesOf(earlier, { scenario, sandbox: null, versions: [], attempts: [] }).find(
    (difference) => difference.in === "scenario" || difference.in === "profile",
  );
  if (changed) return () => `its task or faults have changed (${changed.detail})`;

  const kindOf = leavesToChance(earlier) ? drawsOf : (): string => "";
  const costs = [...groupBy(earlier.attempts, kindOf)].map(([kind, peers]): [string, BaselineCost | string] => {
    // Giving up is cheap, so only work that was done sets a price.
    const done = peers.filter(({ dimensions }) => dimensions.functional_correctness === 1);
    if (done.length === 0 || !earlier.sandbox) return [kind, "the baseline did not get the task done"];
    const highest = tabulate(COSTS, (name) => {
      const known = done.flatMap(({ cost }) => cost[name] ?? []);
      return known.length > 0 ? known.reduce((most, figure) => Math.max(most, figure), 0) : null;
    });
    return [kind, { run_id: runId, time_scale: earlier.sandbox.time_scale, ...highest }];
  });
  const byKind = new Map(costs);
  return (planned) => byKind.get(kindOf(planned)) ?? "the baseline drew other faults. Use its --seed and --repeat";
}
