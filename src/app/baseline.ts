import { groupBy } from "../core/collections.js";
import { UserError } from "../core/errors.js";
import { safe, shortId } from "../report/terminal.js";
import type { Task } from "../runner/plan.js";
import { baselineFor } from "../statistics/comparison/baseline.js";
import { sidesOf } from "../statistics/comparison/compare.js";
import type { ComparedRun } from "../statistics/comparison/conditions.js";

/** Writes into each task what it is held to, so that grading never needs the other run. Gives the gaps. */
export function holdToBaseline(tasks: Task[], baseline: ComparedRun): string[] {
  const [{ run }, earlier] = [baseline, sidesOf(baseline)];
  const gaps = new Set<string>();
  for (const [name, own] of groupBy(tasks, ({ planned }) => planned.scenario)) {
    const costOf = baselineFor(run.run_id, earlier.get(name), (own[0] as Task).scenario);
    for (const { planned } of own) {
      const cost = costOf(planned);
      if (typeof cost === "string") gaps.add(safe(`no baseline for ${name}: ${cost}`));
      else planned.baseline = cost;
    }
  }
  if (tasks.length > 0 && !tasks.some(({ planned }) => earlier.has(planned.scenario)))
    throw new UserError(`run ${shortId(run.run_id)} has none of these scenarios, so it cannot be their baseline`);
  return [...gaps];
}
