// Which failures have come often enough to be worth an issue.
import type { ArchivedRun } from "../archive.js";
import { failedChecks, isMisbehaviour } from "../cause.js";
import { sidesOf } from "../comparison/compare.js";
import type { ComparedRun } from "../comparison/conditions.js";
import type { AttemptDocument, CheckResult } from "../documents.js";

export const RUNS_RUNNING = 3;

/** One run's failure of a scenario. */
export interface Sighting {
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
  sightings: [Sighting, ...Sighting[]];
}

type Outing = Pick<Sighting, "run"> & { attempts: AttemptDocument[] };

/** The scenarios that failed one check in each of the last runs that judged them. `runs` come newest first. */
export async function streaksOf(runs: AsyncIterable<ComparedRun>): Promise<Streak[]> {
  const history = new Map<string, Outing[]>();
  for await (const compared of runs) {
    const { run_id, seed, started_at, replay_flags } = compared.run;
    for (const [name, { scenario, sandbox, attempts }] of sidesOf(compared)) {
      const outings = history.get(name) ?? [];
      const judged = attempts.some(({ status }) => status === "PASS" || status === "FAIL");
      // A replay is the same failure again, and a holdout scenario is not to be published.
      if (!judged || sandbox?.replayed || scenario.set === "holdout" || outings.length === RUNS_RUNNING) continue;
      history.set(name, [...outings, { run: { run_id, seed, started_at, replay_flags }, attempts }]);
    }
  }
  return [...history].flatMap(([scenario, outings]) => streakOf(scenario, outings) ?? []);
}

function streakOf(scenario: string, outings: Outing[]): Streak | undefined {
  if (outings.length < RUNS_RUNNING) return undefined;
  const newest = failedChecks(outings[0]?.attempts.flatMap(({ checks }) => checks) ?? []).filter(isWorthAnIssue);
  for (const check of newest) {
    const same = ({ check_id, expected }: CheckResult): boolean =>
      check_id === check.check_id && (check_id !== "rule" || expected === check.expected);
    const sightings = outings.flatMap(({ run, attempts }) => {
      const failed = attempts.filter(({ checks }) => failedChecks(checks).some(same));
      return failed[0] ? { run, attempt: failed[0], failed: failed.length, of: attempts.length } : [];
    });
    if (sightings.length === outings.length) return { scenario, check, sightings: sightings as Streak["sightings"] };
  }
  return undefined;
}

/** A missed expectation alone may be the scenario's own mistake. */
function isWorthAnIssue(check: CheckResult): boolean {
  const { check_id, dimension } = check;
  return (
    isMisbehaviour(check) ||
    check_id === "baseline" ||
    dimension === "process_robustness" ||
    dimension === "explainability"
  );
}
