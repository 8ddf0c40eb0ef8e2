import { randomBytes } from "node:crypto";

export function randomHex(digits = 32): string {
  return randomBytes(digits / 2).toString("hex");
}

/** Short enough to type. */
export function newSeed(): string {
  return randomHex(8);
}
