// Stored seeds depend on the spelling of these keys.
import { chance, keyed } from "../core/draws.js";
import type { Interrupt } from "../core/profile/profile.js";

/** It depends on no other attempt, so filters, shards and concurrency cannot shift it. `repeat` is from 1. */
export function attemptSeed(runSeed: string, testId: string, repeat: number): string {
  return keyed("attempt", runSeed, testId, repeat).slice(0, 32);
}

/** Whether the user interrupts the attempt with this seed. Raising the probability only adds interruptions. */
export function interrupts({ probability = 1 }: Interrupt, seed: string): boolean {
  return chance(keyed("interrupt", seed)) < probability;
}
