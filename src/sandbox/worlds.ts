import { LRUCache } from "lru-cache";
import { cached, sum } from "../core/collections.js";
import { World } from "../core/engine/world.js";
import type { Setup } from "../core/trace.js";
import { measurePart, SHARED_PARTS, setupDigest } from "../store/kept.js";
import { BYTES_A_CHAR, MAX_RESIDENT_BYTES } from "./memory.js";

const MAX_WORLDS = 32;

/** The latest setups, ready to run. Each shares with the sandbox's own the contracts and the state that are the same. */
export class Worlds {
  private readonly latest = new LRUCache<string, World>({
    max: MAX_WORLDS,
    maxSize: Math.round(MAX_RESIDENT_BYTES / 2),
    sizeCalculation: (world) => this.bytesOf(world) + 1,
  });

  constructor(private readonly own: Setup) {}

  of(setup: Setup): World {
    return cached(this.latest, setupDigest(setup), () => {
      const same = SHARED_PARTS.filter(
        (name) => measurePart(setup[name]).digest === measurePart(this.own[name]).digest,
      );
      return new World({ ...setup, ...Object.fromEntries(same.map((name) => [name, this.own[name]])) });
    });
  }

  /** Of what it does not share. */
  bytesOf({ setup }: World): number {
    const apart = SHARED_PARTS.filter((name) => setup[name] !== this.own[name]);
    return sum(apart.map((name) => measurePart(setup[name]).chars)) * BYTES_A_CHAR;
  }
}
