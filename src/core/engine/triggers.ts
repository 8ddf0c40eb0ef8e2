import { Tally } from "../collections.js";
import { type CallScope, holds } from "../contract/expression.js";
import { identityOf } from "../contract/tool.js";
import { bitsOf, chance, jointChance, keyed, sha256, stream } from "../draws.js";
import { FAULTS } from "../faults/table.js";
import type { Json } from "../json.js";
import { type FiredFault, type Rule, settingsOf } from "../profile/rule.js";
import type { Target } from "./world.js";

/** Where a valid call stands among the calls of its trace. */
export interface Position {
  /** How many valid calls of its tool came before it. */
  ofTool: number;
  /** A digest of the seed, the tool, the call's identity, and the number of earlier calls with that tool and identity. */
  digest: string;
}

/** Decides which rules fire in one trace. */
export class Triggers {
  private readonly matched = new Tally();
  private readonly fired = new Tally();

  private readonly validCalls = new Tally();
  private readonly seedJson: string;

  constructor(private readonly seed: string) {
    this.seedJson = JSON.stringify(seed);
  }

  /** Counts the call, and gives its position. */
  place({ contract, nameJson }: Target, input: Json): Position {
    const subject = `${nameJson},${contract.identity ? JSON.stringify(identityOf(contract, input)) : '"[]"'}`;
    // The same digest as `keyed` gives, but quicker, since the JSON of the seed and the name is ready made.
    const digest = sha256(`[${this.seedJson},${subject},${this.validCalls.add(subject)}]`);
    return { ofTool: this.validCalls.add(nameJson), digest };
  }

  /** The faults of the `eligible` rules whose triggers all hold. `survivors` then drops those that another fault hides. */
  draw(target: Target, position: Position, scope: CallScope, eligible: (rule: Rule) => boolean): FiredFault[] {
    const callBits = bitsOf(position.digest);
    const drawn: FiredFault[] = [];
    for (const { rule, bits, when } of target.rules) {
      if (!eligible(rule) || (when && !holds(when(scope))) || !this.isDue(rule, position)) continue;
      if (jointChance(callBits, bits) < (rule.probability ?? 1))
        drawn.push(fire(rule, keyed(position.digest, rule.id)));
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
