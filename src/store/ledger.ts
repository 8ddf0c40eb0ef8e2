import type { RunFacts } from "../evidence/archive.js";
import type { PlannedAttempt, Verdict } from "../evidence/documents.js";
import type { Turn } from "../evidence/evidence.js";
import type { Scenario } from "../scenario/scenario.js";
import type { Database } from "./database.js";
import type { GroupCommit } from "./group-commit.js";

/** How an attempt ended. Only a complete one is graded, now or later. */
export type Ending = { status: "complete" } | { status: "BLOCKED" | "EVAL_ERROR"; reason: string };

export interface Graded {
  attemptId: string;
  /** The expectations that the verdict went by. */
  scenario: Scenario;
  verdict: Verdict;
}

const RUN_KEY = "(SELECT key FROM runs WHERE run_id = ?)";

/** Writes runs. Each step is committed as it happens, so a run that is killed keeps all that it had seen. */
export class Ledger {
  constructor(
    private readonly db: Database,
    private readonly commits: GroupCommit,
  ) {}

  /** Stores every attempt of a run before the first starts, and its first grading, still empty. */
  async plan(
    run: RunFacts,
    gradingId: string,
    attempts: { planned: PlannedAttempt; scenario: Scenario }[],
  ): Promise<void> {
    const { run_id, seed, started_at, agent, replay_flags } = run;
    const sql = `INSERT INTO attempts (attempt_id, run, planned, scenario_digest) VALUES (?, ${RUN_KEY}, ?, ?)`;
    this.db.transaction(() => {
      this.db.run("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?)", run_id, seed, started_at, agent, replay_flags);
      this.insertGrading(run_id, gradingId);
      for (const { planned, scenario } of attempts)
        this.db.run(sql, planned.attempt_id, run_id, JSON.stringify(planned), this.db.keep("scenarios", scenario));
    });
  }

  progress(attemptId: string, traceId: string, turns: Turn[]): Promise<void> {
    const sql = "UPDATE attempts SET trace_id = ?, turns = ? WHERE attempt_id = ?";
    return this.commits.write(attemptId, () => this.db.run(sql, traceId, JSON.stringify(turns), attemptId));
  }

  end(gradingId: string, graded: Graded, ending: Ending): Promise<void> {
    return this.commits.write(graded.attemptId, () => {
      this.db.run("UPDATE attempts SET ending = ? WHERE attempt_id = ?", JSON.stringify(ending), graded.attemptId);
      this.insertVerdict(gradingId, graded);
    });
  }

  /** A further grading, beside the others. It is stored whole or not at all. */
  async addGrading(runId: string, gradingId: string, verdicts: Graded[]): Promise<void> {
    this.db.transaction(() => {
      this.insertGrading(runId, gradingId);
      for (const graded of verdicts) this.insertVerdict(gradingId, graded);
    });
  }

  private insertGrading(runId: string, gradingId: string): void {
    this.db.run(`INSERT INTO gradings VALUES (NULL, ?, ${RUN_KEY}, ?)`, gradingId, runId, new Date().toISOString());
  }

  private insertVerdict(gradingId: string, { attemptId, scenario, verdict }: Graded): void {
    const sql = `INSERT INTO verdicts VALUES (
      (SELECT key FROM attempts WHERE attempt_id = ?), (SELECT key FROM gradings WHERE grading_id = ?), ?, ?, ?)`;
    const digest = this.db.keep("scenarios", scenario);
    this.db.run(sql, attemptId, gradingId, digest, verdict.status, JSON.stringify(verdict));
  }
}
