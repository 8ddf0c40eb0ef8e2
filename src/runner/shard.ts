import { sha256 } from "../core/draws.js";
import { sameJson } from "../core/json.js";
import type { ShardPlan } from "../store/shards.js";
import type { Runnable, Task } from "./plan.js";

export function shardPlan(runnables: Runnable[], seed: string, repeat: number, shards: number): ShardPlan {
  const digestOf = ({ contracts }: Runnable): string | null => (contracts ? sha256(JSON.stringify(contracts)) : null);
  const contracts = Object.fromEntries(runnables.map((one) => [one.scenario.test_id, digestOf(one)]));
  return { shards, seed, repeat, scenarios: runnables.map(({ scenario }) => scenario), contracts };
}

/** Dealt out like cards, so that the repeats of a slow scenario are spread too. */
export function shareOf(tasks: Task[], part: number, shards: number): Task[] {
  return tasks.filter((_, index) => index % shards === part - 1);
}

/** The first way in which two plans differ, in words. */
export function planDifference(a: ShardPlan, b: ShardPlan): string | undefined {
  if (a.seed !== b.seed) return `--seed is ${a.seed} in one and ${b.seed} in the other`;
  if (a.repeat !== b.repeat) return `--repeat is ${a.repeat} in one and ${b.repeat} in the other`;
  if (a.shards !== b.shards) return `one is of ${a.shards} shards and the other of ${b.shards}`;
  const ids = [...Object.keys(a.contracts), ...Object.keys(b.contracts)];
  const lone = ids.find((id) => Object.hasOwn(a.contracts, id) !== Object.hasOwn(b.contracts, id));
  if (lone !== undefined) return `only one has the scenario ${lone}`;
  for (const [index, scenario] of a.scenarios.entries()) {
    const [id, other] = [scenario.test_id, b.scenarios[index]];
    if (id !== other?.test_id) return "their scenarios were given in another order";
    if (a.contracts[id] !== b.contracts[id]) return `the contracts of ${id} differ`;
    if (!sameJson(scenario.faults, other.faults)) return `the faults of ${id} differ, in its file or by --profile`;
    if (JSON.stringify(scenario) !== JSON.stringify(other)) return `the scenario ${id} differs`;
  }
  return undefined;
}
