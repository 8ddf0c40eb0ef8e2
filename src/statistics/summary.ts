import { groupBy, sum, tabulate } from "../core/collections.js";
import type { AttemptDocument, Rates, RunDocument, RunHead } from "../evidence/documents.js";
import { RUN_FORMAT, STATUSES } from "../evidence/documents.js";
import { DIMENSIONS } from "../scenario/scenario.js";
import { share, spreadOf, wilsonInterval } from "./rates.js";

const USABLE_SHARE = 0.6;
const COSTS = ["tool_calls", "tokens", "duration_ms", "first_byte_ms"] as const;

/** `attempts` is the whole ledger: those that were blocked or never ran count too. */
export function summarizeRun(head: RunHead, attempts: AttemptDocument[]): RunDocument {
  const { planned, ...rates } = ratesOf(attempts);
  const dimensions = tabulate(DIMENSIONS, (dimension) => {
    const scores = attempts.flatMap((attempt) => attempt.dimensions[dimension] ?? []);
    return share(sum(scores), scores.length);
  });
  const shares = Object.values(dimensions).filter((value) => value !== null);
  const byScenario = [...groupBy(attempts, ({ scenario }) => scenario)];
  return {
    format: RUN_FORMAT,
    ...head,
    planned,
    started: planned - rates.counts.NOT_RUN,
    ...rates,
    dimensions,
    usable: shares.length === 0 ? null : shares.every((value) => value >= USABLE_SHARE),
    cost: tabulate(COSTS, (name) => spreadOf(attempts.map(({ cost }) => cost[name]))),
    scenarios: byScenario.map(([scenario, own]) => ({ scenario, ...ratesOf(own) })),
    never_fired: attempts.some(({ rules }) => rules)
      ? byScenario.flatMap(([scenario, own]) => neverFired(own).map((rule) => ({ scenario, rule })))
      : null,
    attempts,
  };
}

function ratesOf(attempts: AttemptDocument[]): Rates {
  const counts = tabulate(STATUSES, (status) => attempts.filter((attempt) => attempt.status === status).length);
  const countOf = (state: string): number => attempts.filter(({ in_progress }) => in_progress === state).length;
  const [running, waiting] = [countOf("running"), countOf("waiting")];
  const judged = counts.PASS + counts.FAIL;
  return {
    planned: attempts.length,
    counts,
    ...(running + waiting > 0 && { in_progress: { running, waiting } }),
    pass_rate: share(counts.PASS, judged),
    pass_rate_interval: wilsonInterval(counts.PASS, judged),
    coverage: share(judged, attempts.length),
    pass_k: passK(attempts),
  };
}

/**
 * A task is one wording of one scenario. One failure settles it; without one, every repeat must have passed.
 * A scenario may ask for more repeats than the others, and only as many count as all have.
 */
function passK(all: AttemptDocument[]): Rates["pass_k"] {
  const repeats = [...groupBy(all, ({ scenario }) => scenario).values()].map((own) =>
    own.reduce((most, { repeat }) => Math.max(most, repeat), 0),
  );
  const k = repeats.reduce((least, count) => Math.min(least, count), repeats[0] ?? 0);
  if (k < 2) return null;
  const attempts = all.filter(({ repeat }) => repeat <= k);
  const tasks = [...groupBy(attempts, ({ scenario, variant }) => JSON.stringify([scenario, variant])).values()];
  const passed = tasks.filter((task) => task.length >= k && task.every(({ status }) => status === "PASS")).length;
  const failed = tasks.filter((task) => task.some(({ status }) => status === "FAIL")).length;
  return { k, rate: share(passed, passed + failed), tasks: passed + failed };
}

function neverFired(attempts: AttemptDocument[]): string[] {
  const tallies = attempts.flatMap(({ rules }) => rules ?? []);
  const byRule = [...groupBy(tallies, ({ rule }) => rule)];
  return byRule.filter(([, own]) => own.every(({ fired }) => fired === 0)).map(([rule]) => rule);
}
