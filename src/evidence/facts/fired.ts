import type { TraceDocument } from "../../core/trace.js";

/** Each rule, and how many calls it changed. A fault that found nothing to change tested nothing. */
export function firedRules({ setup, calls }: TraceDocument): { rule: string; fired: number }[] {
  const tally = new Map(setup.rules.map(({ id }) => [id, 0]));
  for (const { faults } of calls)
    for (const { rule, no_effect } of faults) if (!no_effect) tally.set(rule, (tally.get(rule) ?? 0) + 1);
  return [...tally].map(([rule, fired]) => ({ rule, fired }));
}
