import { sum } from "../core/collections.js";
import type { Spread } from "../evidence/documents.js";

const Z_95 = 1.959963984540054;

export function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** Wilson's score interval, which stays honest for few trials and for rates near 0 or 1. */
export function wilsonInterval(passed: number, trials: number): { low: number; high: number } | null {
  if (trials === 0) return null;
  const squared = Z_95 ** 2;
  const centre = (passed + squared / 2) / (trials + squared);
  const reach = (Z_95 * Math.sqrt((passed * (trials - passed)) / trials + squared / 4)) / (trials + squared);
  return { low: passed === 0 ? 0 : centre - reach, high: passed === trials ? 1 : centre + reach };
}

/** Percentiles are by nearest rank, so each is a figure that was really seen. */
export function spreadOf(figures: readonly (number | null)[]): Spread | null {
  const known = figures.filter((figure) => figure !== null).sort((a, b) => a - b);
  if (known.length === 0) return null;
  const percentile = (percent: number): number => known[Math.ceil((percent * known.length) / 100) - 1] as number;
  const total = sum(known);
  return { attempts: known.length, total, mean: total / known.length, p50: percentile(50), p95: percentile(95) };
}
