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

/** `keyed`, for parts that are JSON already. Spelling them anew for every rule of every call costs as much as the digest. */
export function keyedBy(...keyJson: string[]): string {
  return sha256(`[${keyJson.join(",")}]`);
}

/** `chance(keyedBy(first, second, rest))`, quickly. */
export function chanceBy(firstJson: string, secondJson: string, restJson: string): number {
  const bytes = hash("sha256", `[${firstJson},${secondJson},${restJson}]`, "binary");
  let bits = 0;
  for (let at = 0; at < 6; at++) bits = bits * 256 + bytes.charCodeAt(at);
  return (bits * 16 + (bytes.charCodeAt(6) >> 4)) / 2 ** 52;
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
