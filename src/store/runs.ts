import { groupBy } from "../core/collections.js";
import type { ArchivedRun, RunFacts } from "../evidence/archive.js";
import type { AttemptDocument, PlannedAttempt, Verdict } from "../evidence/documents.js";
import type { Turn } from "../evidence/evidence.js";
import { ungraded } from "../evidence/ungraded.js";
import type { Scenario } from "../scenario/scenario.js";
import type { ComparedRun, RunConditions } from "../statistics/comparison/conditions.js";
import { summarizeRun } from "../statistics/summary.js";
import type { Database } from "./database.js";
import { readScenario, readSetup } from "./kept.js";
import type { Ending } from "./ledger.js";
import { fateOf, heartbeatIn } from "./liveness.js";
import { joinNewestVerdict } from "./newest-verdict.js";

export interface RunSummary extends Omit<RunFacts, "replay_flags"> {
  planned: number;
  passed: number;
  failed: number;
  state?: Fate;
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

type ConditionsRow = Record<"name" | "graded_as", string> &
  Record<"ending" | "setup_digest" | "replay_of", string | null> & { time_scale: number };

type Fate = ReturnType<typeof fateOf>;

/** What stands in for the verdict of an attempt that has not ended. */
function unended(begun: boolean, fate: Fate): Verdict & Pick<AttemptDocument, "in_progress"> {
  if (fate !== "running")
    return begun ? ungraded("EVAL_ERROR", "it started and never ended: the run was killed") : ungraded("NOT_RUN");
  return begun
    ? { ...ungraded("EVAL_ERROR", "it is still running"), in_progress: "running" }
    : { ...ungraded("NOT_RUN", "it is waiting for its turn"), in_progress: "waiting" };
}

/** Reads runs. */
export class RunStore {
  constructor(private readonly db: Database) {}

  /** By a grading's id, or by the run's own for its newest grading. */
  async read(id: string): Promise<ArchivedRun | undefined> {
    const row = await this.db.get<
      RunFacts & { run: number; grading: number; grading_id: string; alive_at: string | null }
    >(
      `SELECT run_id, seed, grading_id, started_at, agent, replay_flags, run, gradings.key AS grading, ${await heartbeatIn(this.db)} AS alive_at
       FROM gradings JOIN runs ON runs.key = run
       WHERE grading_id = ? OR run = (SELECT key FROM runs WHERE run_id = ?) ORDER BY grading DESC LIMIT 1`,
      id,
      id,
    );
    if (!row) return undefined;
    const { run, grading, alive_at, ...facts } = row;
    const gradings = await this.db.column<string>("SELECT grading_id FROM gradings WHERE run = ? ORDER BY key", run);
    const head = { ...facts, gradings };
    const { attempts, fate } = await this.attemptsIn(run, grading, fateOf(alive_at));
    return { ...summarizeRun(head, attempts), ...head, ...(fate === "died" && { died_at: alive_at as string }) };
  }

  /** The run, and what each of its scenarios met and was held to in that grading. */
  async withConditions(run: ArchivedRun): Promise<ComparedRun> {
    const own = "attempts.run = (SELECT key FROM runs WHERE run_id = ?)";
    const versions = await this.db.all<{ name: string; version: string }>(
      `SELECT DISTINCT planned ->> 'scenario' AS name, turn.value ->> 'version' AS version
       FROM attempts, json_each(turns, '$') AS turn WHERE ${own} AND turn.value ->> 'version' IS NOT NULL`,
      run.run_id,
    );
    const rows = await this.db.all<ConditionsRow>(
      `SELECT planned ->> 'scenario' AS name, ending ->> 'status' AS ending, setup_digest, time_scale, replay_of,
         coalesce(verdicts.scenario_digest, attempts.scenario_digest) AS graded_as
       FROM attempts LEFT JOIN traces USING (trace_id) ${joinNewestVerdict("(SELECT key FROM gradings WHERE grading_id = ?)")}
       WHERE ${own} ORDER BY attempts.key`,
      run.grading_id,
      run.run_id,
    );
    const reported = groupBy(versions, ({ name }) => name);
    const conditions = new Map<string, RunConditions>();
    for (const [name, attempts] of groupBy(rows, ({ name }) => name)) {
      const told = attempts.find(({ ending }) => ending === "complete") ?? (attempts[0] as ConditionsRow);
      const { graded_as, setup_digest, time_scale, replay_of } = told;
      const setup = setup_digest === null ? null : await readSetup(this.db, setup_digest);
      conditions.set(name, {
        scenario: await readScenario(this.db, graded_as),
        sandbox: setup && { setup, time_scale, replayed: replay_of !== null },
        versions: (reported.get(name) ?? []).map(({ version }) => version).sort(),
      });
    }
    return { run, conditions };
  }

  async attemptOf(traceId: string): Promise<StoredAttempt | undefined> {
    const row = await this.db.get<
      Record<"run_id" | "planned" | "scenario" | "turns", string> & Record<"graded" | "ending", string | null>
    >(
      `SELECT run_id, planned, attempts.scenario_digest AS scenario, turns, ending, verdicts.scenario_digest AS graded
       FROM attempts JOIN runs ON runs.key = run ${joinNewestVerdict()}
       WHERE trace_id = ?`,
      traceId,
    );
    if (!row) return undefined;
    return {
      runId: row.run_id,
      planned: this.db.parse(row.planned),
      scenario: await readScenario(this.db, row.scenario),
      gradedAs: await readScenario(this.db, row.graded ?? row.scenario),
      turns: this.db.parse(row.turns),
      ending: this.db.parse(row.ending ?? "null"),
    };
  }

  /** Of runs and of gradings, in order. */
  async idsStartingWith(prefix: string, limit: number): Promise<string[]> {
    const sql = `SELECT id FROM (SELECT run_id AS id FROM runs UNION ALL SELECT grading_id FROM gradings) AS ids
                 WHERE id >= ? AND id < ? ORDER BY id LIMIT ?`;
    return this.db.column(sql, prefix, `${prefix}\x7f`, limit);
  }

  /** Newest first. */
  async list(limit: number): Promise<RunSummary[]> {
    const count = (status: string): string =>
      `(SELECT count(*) FROM attempts ${joinNewestVerdict()} WHERE run = runs.key AND status = '${status}')`;
    const rows = await this.db.all<RunSummary & { alive_at: string | null }>(
      `SELECT run_id, seed, started_at, agent, (SELECT count(*) FROM attempts WHERE run = runs.key) AS planned,
         ${count("PASS")} AS passed, ${count("FAIL")} AS failed,
         (SELECT ${await heartbeatIn(this.db)} FROM attempts WHERE run = runs.key AND ending IS NULL LIMIT 1) AS alive_at
       FROM runs ORDER BY key DESC LIMIT ?`,
      limit,
    );
    return rows.map(({ alive_at, ...run }) => ({ ...run, ...(alive_at && { state: fateOf(alive_at) }) }));
  }

  /** Later gradings hold only what they judged. A run whose attempts have all ended has no `fate`. */
  private async attemptsIn(
    run: number,
    grading: number,
    fate: Fate,
  ): Promise<{ attempts: AttemptDocument[]; fate: Fate }> {
    const rows = await this.db.all<{ planned: string; trace_id: string | null; verdict: string | null }>(
      `SELECT planned, trace_id, verdict FROM attempts ${joinNewestVerdict("?")} WHERE run = ? ORDER BY key`,
      grading,
      run,
    );
    const attempts = rows.map(({ planned, trace_id, verdict }) => ({
      ...this.db.parse<PlannedAttempt>(planned),
      trace_id,
      ...(verdict ? this.db.parse<Verdict>(verdict) : unended(trace_id !== null, fate)),
    }));
    return { attempts, fate: rows.some(({ verdict }) => !verdict) ? fate : undefined };
  }
}
