import { type CallScope, holds } from "../contract/expression.js";
import { chance, chancesBy, keyed, stream } from "../draws.js";
import { FAULTS } from "../faults/table.js";
import { type FiredFault, type Rule, settingsOf } from "../profile/rule.js";
import { Tally } from "./tally.js";
import type { Target } from "./world.js";

/** Where a valid call stands in its trace. Counts are of earlier valid calls. */
export interface Position {
  identity: string;
  ofTool: number;
  ofIdentity: number;
}

/** Decides which rules fire in one trace. */
export class Triggers {
  private readonly matched = new Tally();
  private readonly fired = new Tally();

  constructor(private readonly seed: string) {}

  /** The faults of the `eligible` rules whose triggers all hold. Some may yet lose to another. */
  draw(target: Target, position: Position, scope: CallScope, eligible: (rule: Rule) => boolean): FiredFault[] {
    const about = [target.contract.tool_name, position.identity, position.ofIdentity];
    const chanceOf = chancesBy(this.seed, ...about);
    const drawn: FiredFault[] = [];
    for (const { rule, idJson, when } of target.rules) {
      if (!eligible(rule) || (when && !holds(when(scope))) || !this.isDue(rule, position)) continue;
      if (chanceOf(idJson) < (rule.probability ?? 1)) drawn.push(fire(rule, keyed(this.seed, rule.id, ...about)));
    }
    return drawn;
  }

  /** Counts a fault towards its rule's `times`, or with -1 takes that back. */
  count({ rule }: FiredFault, by = 1): void {
    this.fired.add(rule, by);
  }

  private isDue({ id, swarm, calls, every, times }: Rule, { ofTool }: Position): boolean {
    if (every && this.matched.add(id) % every !== Math.floor(chance(keyed(this.seed, id, "every")) * every))
      return false;
    if (calls && !calls.includes(ofTool + 1)) return false;
    if (times && this.fired.of(id) >= times) return false;
    return !swarm || chance(keyed(this.seed, id, "swarm")) < 0.5;
  }
}

function fire(rule: Rule, digest: string): FiredFault {
  const { id, fault, phase, layer } = rule;
  const settings = settingsOf(rule);
  const resolved = FAULTS[fault].resolve?.(settings, stream(digest)) ?? settings;
  return { rule: id, fault, phase, ...(layer && { layer }), ...resolved };
}
