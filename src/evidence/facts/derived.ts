import type { Evidence } from "../evidence.js";

/** Works a fact out once for each piece of evidence, however many checks ask for it. */
export function derived<T>(derive: (evidence: Evidence) => T): (evidence: Evidence) => T {
  const known = new WeakMap<Evidence, T>();
  return (evidence) => {
    if (!known.has(evidence)) known.set(evidence, derive(evidence));
    return known.get(evidence) as T;
  };
}
