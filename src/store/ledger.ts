import type { RunFacts } from "../evidence/archive.js";
import type { PlannedAttempt, Verdict } from "../evidence/documents.js";
import type { Turn } from "../evidence/evidence.js";
import type { Scenario } from "../scenario/scenario.js";
import type { Database } from "./database.js";
import { keepScenario } from "./kept.js";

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
  constructor(private readonly db: Database) {}

  /** Stores every attempt of a run before the first starts, and its first grading, still empty. */
  plan(run: RunFacts, gradingId: string, attempts: { planned: PlannedAttempt; scenario: Scenario }[]): Promise<void> {
    const { run_id, seed, started_at, agent, replay_flags } = run;
    const addRun = "INSERT INTO runs (run_id, seed, started_at, agent, replay_flags) VALUES (?, ?, ?, ?, ?)";
    const addAttempt = `INSERT INTO attempts (attempt_id, run, planned, scenario_digest) VALUES (?, ${RUN_KEY}, ?, ?)`;
    return this.db.transaction(async (db) => {
      await db.run(addRun, run_id, seed, started_at, agent, replay_flags);
      await insertGrading(db, run_id, gradingId);
      for (const { planned, scenario } of attempts)
        await db.run(addAttempt, planned.attempt_id, run_id, JSON.stringify(planned), await keepScenario(db, scenario));
    });
  }

  /** A run does this while it goes, and takes it back at its end. */
  async markAlive(runId: string, alive: boolean): Promise<void> {
    await this.db.run("UPDATE runs SET alive_at = ? WHERE run_id = ?", alive ? new Date().toISOString() : null, runId);
  }

  async progress(attemptId: string, traceId: string, turns: Turn[]): Promise<void> {
    const sql = "UPDATE attempts SET trace_id = ?, turns = ? WHERE attempt_id = ?";
    await this.db.run(sql, traceId, JSON.stringify(turns), attemptId);
  }

  end(gradingId: string, graded: Graded, ending: Ending): Promise<void> {
    return this.db.transaction(async (db) => {
      await db.run("UPDATE attempts SET ending = ? WHERE attempt_id = ?", JSON.stringify(ending), graded.attemptId);
      await insertVerdict(db, gradingId, graded);
    });
  }

  /** A further grading, beside the others. It is stored whole or not at all. */
  addGrading(runId: string, gradingId: string, verdicts: Graded[]): Promise<void> {
    return this.db.transaction(async (db) => {
      await insertGrading(db, runId, gradingId);
      for (const graded of verdicts) await insertVerdict(db, gradingId, graded);
    });
  }
}

async function insertGrading(db: Database, runId: string, gradingId: string): Promise<void> {
  const sql = `INSERT INTO gradings (grading_id, run, graded_at) VALUES (?, ${RUN_KEY}, ?)`;
  await db.run(sql, gradingId, runId, new Date().toISOString());
}

async function insertVerdict(db: Database, gradingId: string, { attemptId, scenario, verdict }: Graded): Promise<void> {
  const sql = `INSERT INTO verdicts VALUES (
    (SELECT key FROM attempts WHERE attempt_id = ?), (SELECT key FROM gradings WHERE grading_id = ?), ?, ?, ?)`;
  await db.run(sql, attemptId, gradingId, await keepScenario(db, scenario), verdict.status, JSON.stringify(verdict));
}
