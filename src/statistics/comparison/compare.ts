// The document of `compare --json`. Its shapes only ever gain fields.

import { failedChecks } from "../../checks/cause.js";
import { groupBy, tabulate } from "../../core/collections.js";
import { canonical } from "../../core/json.js";
import type { ArchivedRun } from "../../evidence/archive.js";
import type { AttemptDocument } from "../../evidence/documents.js";
import { spreadOf } from "../rates.js";
import { CHANGES, type Decision, decide, type Shift } from "./change.js";
import { type ComparedRun, differencesOf, type SetupDifference, type Side } from "./conditions.js";

export const COSTS = ["tool_calls", "tokens", "duration_ms"] as const;

/** Quality and cost of some attempts. */
export interface Standing {
  attempts: number;
  passed: number;
  failed: number;
  /** How many are running or waiting, if any. */
  to_come?: number;
  /** The mean of the attempts that have the figure. */
  cost: Record<(typeof COSTS)[number], number | null>;
}

export interface ScenarioStanding extends Standing {
  failed_checks: string[];
  /** Its first failure, else its first attempt that did not pass, else its first. */
  trace_id: string | null;
}

export interface ScenarioChange extends Decision {
  scenario: string;
  tags: string[];
  /** Null where that run does not have the scenario. */
  baseline: ScenarioStanding | null;
  candidate: ScenarioStanding | null;
}

/** The standings count only scenarios that both runs have. */
export interface Totals {
  counts: Record<Shift, number>;
  baseline: Standing;
  candidate: Standing;
}

type RunName = Pick<ArchivedRun, "run_id" | "grading_id" | "agent" | "seed" | "started_at"> & {
  /** Of the whole run, where it lacks some of its attempts. */
  unfinished?: Pick<ArchivedRun, "counts" | "in_progress" | "died_at">;
};

export interface Comparison extends Totals {
  format: 1;
  baseline: RunName & Standing;
  candidate: RunName & Standing;
  /** Regressions come first. */
  scenarios: ScenarioChange[];
  tags: ({ tag: string } & Totals)[];
  differences: (SetupDifference & { scenarios: string[] })[];
}

interface ScenarioPair {
  row: ScenarioChange;
  sides?: [Side, Side];
  differences: SetupDifference[];
}

export function compareRuns(baseline: ComparedRun, candidate: ComparedRun): Comparison {
  const [before, after] = [sidesOf(baseline), sidesOf(candidate)];
  const names = [...new Set([...after.keys(), ...before.keys()])];
  const pairs = names.map((name) => pairOf(name, before.get(name), after.get(name)));
  const totals = totalsOf(pairs);
  const tagged = pairs.flatMap((pair) => pair.row.tags.map((tag) => ({ tag, pair })));
  const met = pairs.flatMap(({ row, differences }) => differences.map((difference) => ({ difference, row })));
  return {
    format: 1,
    baseline: { ...nameOf(baseline.run), ...totals.baseline },
    candidate: { ...nameOf(candidate.run), ...totals.candidate },
    counts: totals.counts,
    scenarios: CHANGES.flatMap((change) => pairs.flatMap(({ row }) => (row.change === change ? row : []))),
    tags: [...groupBy(tagged, ({ tag }) => tag)]
      .map(([tag, own]) => ({ tag, ...totalsOf(own.map(({ pair }) => pair)) }))
      .sort((a, b) => b.counts.regressed - a.counts.regressed || (a.tag < b.tag ? -1 : 1)),
    differences: [...groupBy(met, ({ difference }) => canonical(difference)).values()].map((own) => ({
      ...(own[0]?.difference as SetupDifference),
      scenarios: own.map(({ row }) => row.scenario),
    })),
  };
}

function nameOf({ run_id, grading_id, agent, seed, started_at, counts, in_progress, died_at }: ArchivedRun): RunName {
  const unfinished = (in_progress || died_at || counts.NOT_RUN > 0) && { unfinished: { counts, in_progress, died_at } };
  return { run_id, grading_id, agent, seed, started_at, ...unfinished };
}

export function sidesOf({ run, conditions }: ComparedRun): Map<string, Side> {
  const attempts = groupBy(run.attempts, ({ scenario }) => scenario);
  return new Map([...conditions].map(([name, own]) => [name, { ...own, attempts: attempts.get(name) ?? [] }]));
}

function pairOf(scenario: string, before?: Side, after?: Side): ScenarioPair {
  const tags = [...new Set((after ?? before)?.scenario.tags)];
  const standings = { baseline: scenarioStanding(before), candidate: scenarioStanding(after) };
  if (!before || !after) {
    const reason = `only in the ${before ? "baseline" : "candidate"}`;
    const row = { scenario, change: "undecided", reason, tags, ...standings } as const;
    return { row, differences: [{ in: "scenario", detail: reason }] };
  }
  const differences = differencesOf(before, after);
  const row = { scenario, ...decide(before.attempts, after.attempts, differences), tags, ...standings };
  return { row, sides: [before, after], differences };
}

function totalsOf(pairs: ScenarioPair[]): Totals {
  const standing = (side: 0 | 1): Standing => standingOf(pairs.flatMap(({ sides }) => sides?.[side].attempts ?? []));
  return {
    counts: tabulate(CHANGES, (change) => pairs.filter(({ row }) => row.change === change).length),
    baseline: standing(0),
    candidate: standing(1),
  };
}

function standingOf(attempts: AttemptDocument[]): Standing {
  const to_come = attempts.filter(({ in_progress }) => in_progress).length;
  return {
    attempts: attempts.length,
    passed: attempts.filter(({ status }) => status === "PASS").length,
    failed: attempts.filter(({ status }) => status === "FAIL").length,
    ...(to_come > 0 && { to_come }),
    cost: tabulate(COSTS, (name) => spreadOf(attempts.map(({ cost }) => cost[name]))?.mean ?? null),
  };
}

function scenarioStanding(side?: Side): ScenarioStanding | null {
  if (!side) return null;
  const { attempts } = side;
  const telling = attempts.find(({ status }) => status === "FAIL") ?? attempts.find(({ status }) => status !== "PASS");
  return {
    ...standingOf(attempts),
    failed_checks: [...new Set(attempts.flatMap(({ checks }) => failedChecks(checks).map(({ check_id }) => check_id)))],
    trace_id: (telling ?? attempts[0])?.trace_id ?? null,
  };
}
