import { cached } from "../collections.js";
import { identityOf, wordingOf } from "../contract/tool.js";
import { canonical } from "../json.js";
import type { Pin } from "../trace.js";
import type { World } from "./world.js";

type Asked = Pick<Pin, "tool" | "arguments">;

/** Pairs each live call of a replay with the recorded call whose faults it takes. */
export class Twins {
  /** Latest first, so that the next twin pops off the end. */
  private readonly waiting = new Map<string, Pin[]>();
  private readonly used = new Set<Pin>();

  constructor(
    pins: Pin[],
    private readonly world: World,
  ) {
    for (const pin of pins.toReversed()) {
      for (const key of this.keysOf(pin)) cached(this.waiting, key, () => []).push(pin);
    }
  }

  take(call: Asked): Pin | undefined {
    for (const key of this.keysOf(call)) {
      const candidates = this.waiting.get(key) ?? [];
      for (let pin = candidates.pop(); pin; pin = candidates.pop()) {
        if (this.used.has(pin)) continue;
        this.used.add(pin);
        return pin;
      }
    }
    return undefined;
  }

  /** From the closest likeness to the loosest. */
  private keysOf({ tool, arguments: input }: Asked): string[] {
    const contract = this.world.target(tool)?.contract;
    if (!contract) return [];
    const likenesses = [canonical(input), wordingOf(contract, input), identityOf(contract, input)];
    return likenesses.map((likeness, rank) => `${rank} ${tool} ${likeness}`);
  }
}
