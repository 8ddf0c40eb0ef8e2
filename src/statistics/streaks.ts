// Which failures have come often enough to be worth an issue.

import { failedChecks } from "../checks/cause.js";
import { builtInCheck } from "../checks/table.js";
import type { ArchivedRun } from "../evidence/archive.js";
import type { AttemptDocument, CheckResult } from "../evidence/documents.js";
import { sidesOf } from "./comparison/compare.js";
import type { ComparedRun } from "./comparison/conditions.js";

export const RUNS_IN_A_ROW = 3;

/** One run's failure of a scenario. */
interface RunFailure {
  run: Pick<ArchivedRun, "run_id" | "seed" | "started_at" | "replay_flags">;
  attempt: AttemptDocument;
  /** How many of the scenario's attempts failed that check, of how many. */
  failed: number;
  of: number;
}

export interface Streak {
  scenario: string;
  check: CheckResult;
  /** Newest first. The check is the first one's. */
  sightings: [RunFailure, ...RunFailure[]];
}

type ScenarioRun = Pick<RunFailure, "run"> & { attempts: AttemptDocument[] };

/** The scenarios that failed one check in each of the last runs that judged them. `runs` come newest first. */
export async function streaksOf(runs: AsyncIterable<ComparedRun>): Promise<Streak[]> {
  const history = new Map<string, ScenarioRun[]>();
  for await (const compared of runs) {
    const { run_id, seed, started_at, replay_flags } = compared.run;
    for (const [name, { scenario, sandbox, attempts }] of sidesOf(compared)) {
      const recent = history.get(name) ?? [];
      const judged = attempts.some(({ status }) => status === "PASS" || status === "FAIL");
      // A replay is the same failure again, and a holdout scenario is not to be published.
      if (!judged || sandbox?.replayed || scenario.set === "holdout" || recent.length === RUNS_IN_A_ROW) continue;
      history.set(name, [...recent, { run: { run_id, seed, started_at, replay_flags }, attempts }]);
    }
  }
  return [...history].flatMap(([scenario, recent]) => streakOf(scenario, recent) ?? []);
}

function streakOf(scenario: string, recent: ScenarioRun[]): Streak | undefined {
  if (recent.length < RUNS_IN_A_ROW) return undefined;
  const newest = failedChecks(recent[0]?.attempts.flatMap(({ checks }) => checks) ?? []).filter(isWorthAnIssue);
  for (const check of newest) {
    const same = ({ check_id, expected }: CheckResult): boolean =>
      check_id === check.check_id && (!builtInCheck(check_id)?.perExpectation || expected === check.expected);
    const sightings = recent.flatMap(({ run, attempts }) => {
      const failed = attempts.filter(({ checks }) => failedChecks(checks).some(same));
      return failed[0] ? { run, attempt: failed[0], failed: failed.length, of: attempts.length } : [];
    });
    if (sightings.length === recent.length) return { scenario, check, sightings: sightings as Streak["sightings"] };
  }
  return undefined;
}

/** A missed expectation alone may be the scenario's own mistake. */
function isWorthAnIssue({ check_id, dimension }: CheckResult): boolean {
  const failure = builtInCheck(check_id)?.failure ?? "expectation";
  return failure !== "expectation" || dimension === "process_robustness" || dimension === "explainability";
}
