import { hash } from "node:crypto";
import seedrandom from "seedrandom";
import type { Json } from "./json.js";

/** Numbers in [0, 1). */
export type Random = () => number;

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** Every choice is keyed by what it is about, so no other call can shift it. Stored seeds depend on this spelling. */
export function keyed(...key: Json[]): string {
  return sha256(JSON.stringify(key));
}

/** The last 64 bits of a digest. */
export type Bits = [number, number];

export function bitsOf(digest: string): Bits {
  return [Number.parseInt(digest.slice(48, 56), 16) | 0, Number.parseInt(digest.slice(56), 16) | 0];
}

/** A number in [0, 1) for a pair of digests, so that a call needs one digest however many rules it meets. */
export function jointChance(first: Bits, second: Bits): number {
  return (scramble(scramble(first[0] ^ second[0]) ^ first[1] ^ second[1]) >>> 0) / 2 ** 32;
}

/** MurmurHash3's last step: one to one, and each bit that goes in flips about half of those that come out. */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** The digest as a number in [0, 1). */
export function chance(digest: string): number {
  return Number.parseInt(digest.slice(0, 13), 16) / 2 ** 52;
}

/** Further numbers from one digest. Seeding is slow and most faults need none, so it waits for the first draw. */
export function stream(digest: string): Random {
  let generator: Random | undefined;
  return () => {
    generator ??= seedrandom(digest);
    return generator();
  };
}

export function between(random: Random, least: number, most: number): number {
  return least + Math.floor(random() * (most - least + 1));
}

export function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[between(random, 0, choices.length - 1)] as T;
}

/** `abc~2` is a fresh trace with the faults of `abc`. */
export function seedOfTraceId(traceId: string): string {
  return traceId.split("~", 1)[0] ?? traceId;
}

/** What is kept of a credential. */
export function secretDigest(secret: string): string {
  return `sha256:${sha256(secret).slice(0, 32)}`;
}
