import { randomUUID } from "node:crypto";

/** Called once for each write; what it gives is called for each try. All tries share a key, so only one takes effect. */
export function idempotencyKeys(): () => string | undefined {
  const key = randomUUID();
  return () => key;
}
