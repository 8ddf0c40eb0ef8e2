import { groupBy } from "../core/collections.js";
import type { ArchivedRun, RunFacts } from "../evidence/archive.js";
import type { AttemptDocument, PlannedAttempt } from "../evidence/documents.js";
import type { Turn } from "../evidence/evidence.js";
import { ungraded } from "../evidence/ungraded.js";
import type { Scenario } from "../scenario/scenario.js";
import type { ComparedRun, RunConditions } from "../statistics/comparison/conditions.js";
import { summarizeRun } from "../statistics/summary.js";
import type { Database } from "./database.js";
import type { Ending } from "./ledger.js";
import { joinNewestVerdict } from "./newest-verdict.js";

export interface RunSummary extends Omit<RunFacts, "replay_flags"> {
  planned: number;
  passed: number;
  failed: number;
}

/** What the ledger holds of one attempt, besides its trace and verdicts. */
export interface StoredAttempt {
  runId: string;
  planned: PlannedAttempt;
  /** As it was run. */
  scenario: Scenario;
  /** With the expectations of its newest verdict. */
  gradedAs: Scenario;
  turns: Turn[];
  ending: Ending | null;
}

const UNFINISHED = "it started and never ended: the run was killed, or is still going";

/** Reads runs. */
export class RunStore {
  constructor(private readonly db: Database) {}

  /** By a grading's id, or by the run's own for its newest grading. */
  async read(id: string): Promise<ArchivedRun | undefined> {
    const row = this.db.get<RunFacts & { run: number; grading: number; grading_id: string }>(
      `SELECT run_id, seed, grading_id, started_at, agent, replay_flags, run, gradings.key AS grading
       FROM gradings JOIN runs ON runs.key = run
       WHERE grading_id = ? OR run = (SELECT key FROM runs WHERE run_id = ?) ORDER BY grading DESC LIMIT 1`,
      id,
      id,
    );
    if (!row) return undefined;
    const { run, grading, ...facts } = row;
    const gradings = this.db.column<string>("SELECT grading_id FROM gradings WHERE run = ? ORDER BY key", run);
    const head = { ...facts, gradings };
    return { ...summarizeRun(head, this.attemptsIn(run, grading)), ...head };
  }

  /** The run, and what each of its scenarios met and was held to in that grading. */
  async withConditions(run: ArchivedRun): Promise<ComparedRun> {
    const own = "attempts.run = (SELECT key FROM runs WHERE run_id = ?)";
    const versions = this.db.all<{ name: string; version: string }>(
      `SELECT DISTINCT planned ->> 'scenario' AS name, turn.value ->> 'version' AS version
       FROM attempts, json_each(turns) AS turn WHERE ${own} AND version IS NOT NULL ORDER BY version`,
      run.run_id,
    );
    // With min(), SQLite takes the other columns from the same row: a complete attempt, where there is one.
    const rows = this.db.all<{ name: string; scenario: string; setup: string | null; scale: number; replayed: number }>(
      `SELECT name, scenario, setup, scale, replayed FROM (
         SELECT planned ->> 'scenario' AS name, attempts.key AS place, min(ending ->> 'status' IS NOT 'complete'),
           setup_digest, time_scale AS scale, replay_of IS NOT NULL AS replayed, coalesce(verdicts.scenario_digest, attempts.scenario_digest) AS graded_as
         FROM attempts LEFT JOIN traces USING (trace_id) ${joinNewestVerdict("(SELECT key FROM gradings WHERE grading_id = ?)")}
         WHERE ${own} GROUP BY name)
       LEFT JOIN setups ON setups.digest = setup_digest JOIN scenarios ON scenarios.digest = graded_as ORDER BY place`,
      run.grading_id,
      run.run_id,
    );
    const reported = groupBy(versions, ({ name }) => name);
    const conditions = rows.map(({ name, scenario, setup, scale, replayed }): [string, RunConditions] => [
      name,
      {
        scenario: this.db.kept(scenario),
        sandbox: setup === null ? null : { setup: this.db.kept(setup), time_scale: scale, replayed: replayed === 1 },
        versions: (reported.get(name) ?? []).map(({ version }) => version),
      },
    ]);
    return { run, conditions: new Map(conditions) };
  }

  async attemptOf(traceId: string): Promise<StoredAttempt | undefined> {
    const row = this.db.get<
      Record<"run_id" | "planned" | "scenario" | "turns", string> & Record<"graded" | "ending", string | null>
    >(
      `SELECT run_id, planned, scenario, turns, ending,
         (SELECT scenario FROM scenarios WHERE digest = verdicts.scenario_digest) AS graded
       FROM attempts JOIN runs ON runs.key = run JOIN scenarios ON digest = attempts.scenario_digest ${joinNewestVerdict()}
       WHERE trace_id = ?`,
      traceId,
    );
    if (!row) return undefined;
    return {
      runId: row.run_id,
      planned: this.db.parse(row.planned),
      scenario: this.db.kept(row.scenario),
      gradedAs: this.db.kept(row.graded ?? row.scenario),
      turns: this.db.parse(row.turns),
      ending: this.db.parse(row.ending ?? "null"),
    };
  }

  /** Of runs and of gradings, in order. */
  async idsStartingWith(prefix: string, limit: number): Promise<string[]> {
    const sql = `SELECT id FROM (SELECT run_id AS id FROM runs UNION ALL SELECT grading_id FROM gradings)
                 WHERE id >= ? AND id < ? ORDER BY id LIMIT ?`;
    return this.db.column(sql, prefix, `${prefix}\x7f`, limit);
  }

  /** Newest first. */
  async list(limit: number): Promise<RunSummary[]> {
    const count = (status: string): string =>
      `(SELECT count(*) FROM attempts ${joinNewestVerdict()} WHERE run = runs.key AND status = '${status}')`;
    return this.db.all(
      `SELECT run_id, seed, started_at, agent, (SELECT count(*) FROM attempts WHERE run = runs.key) AS planned,
         ${count("PASS")} AS passed, ${count("FAIL")} AS failed
       FROM runs ORDER BY key DESC LIMIT ?`,
      limit,
    );
  }

  /** An attempt that never started, or never ended, has no verdict of its own. Later gradings hold only what they judged. */
  private attemptsIn(run: number, grading: number): AttemptDocument[] {
    const rows = this.db.all<{ planned: string; trace_id: string | null; verdict: string | null }>(
      `SELECT planned, trace_id, verdict FROM attempts ${joinNewestVerdict("?")} WHERE run = ? ORDER BY key`,
      grading,
      run,
    );
    return rows.map(({ planned, trace_id, verdict }) => {
      const missing = trace_id ? ungraded("EVAL_ERROR", UNFINISHED) : ungraded("NOT_RUN");
      return {
        ...this.db.parse<PlannedAttempt>(planned),
        trace_id,
        ...(verdict ? this.db.parse<typeof missing>(verdict) : missing),
      };
    });
  }
}
