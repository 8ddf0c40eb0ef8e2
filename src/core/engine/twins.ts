import { cached } from "../collections.js";
import { pathArguments } from "../contract/route.js";
import { declaredFields, partsOf } from "../contract/schema-parts.js";
import { identityOf, wordingOf } from "../contract/tool.js";
import { canonical, isObject, withoutField } from "../json.js";
import { withDigits } from "../long-integers.js";
import type { Pin } from "../trace.js";
import type { World } from "./world.js";

type Asked = Pick<Pin, "tool" | "arguments" | "long_integers">;

/** It has the recorded `result` only where both calls are about the same resource. */
export type Twin = Pick<Pin, "seq" | "faults" | "result">;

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
      for (const { key } of this.likenessesOf(pin)) cached(this.waiting, key, () => []).push(pin);
    }
  }

  take(call: Asked): Twin | undefined {
    for (const { key, sameResource } of this.likenessesOf(call)) {
      const candidates = this.waiting.get(key) ?? [];
      for (let pin = candidates.pop(); pin; pin = candidates.pop()) {
        if (this.used.has(pin)) continue;
        this.used.add(pin);
        return sameResource ? pin : { seq: pin.seq, faults: pin.faults };
      }
    }
    return undefined;
  }

  /** From the closest to the loosest. */
  private likenessesOf({ tool, arguments: given, long_integers }: Asked): { key: string; sameResource: boolean }[] {
    const target = this.world.target(tool);
    if (!target) return [];
    const { contract } = target;
    const { input_schema, identity, http } = contract;
    const input = withDigits(given, long_integers);
    const close = [canonical(input), wordingOf(contract, input)];
    if (target.real && isObject(input)) {
      // What the schema does not declare is such as a cache-buster, unless it declares nothing.
      const declared = declaredFields(partsOf(input_schema, input_schema));
      const extra = Object.keys(input).filter((name) => declared.length > 0 && !declared.includes(name));
      close.push(wordingOf(contract, withoutField(input, ...extra)));
      const inPath = pathArguments(http?.path ?? "");
      if (identity || inPath.length > 0) close.push(identityOf({ identity: [...(identity ?? []), ...inPath] }, input));
    }
    const keys = [...close, identityOf(contract, input)].map((likeness, rank) => `${rank} ${tool} ${likeness}`);
    return keys.map((key, rank) => ({ key, sameResource: rank < close.length }));
  }
}
