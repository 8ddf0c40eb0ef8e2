import { tabulate } from "../core/collections.js";
import type { Rule } from "../core/profile/rule.js";
import type { ArchivedRun, RunFacts } from "../evidence/archive.js";
import { type AttemptDocument, STATUSES } from "../evidence/documents.js";
import type { Turn } from "../evidence/evidence.js";
import { type Database, nextCursor } from "./database.js";
import { readSetup } from "./kept.js";
import { aliveSince, fateOf, heartbeatIn } from "./liveness.js";
import { joinNewestVerdict } from "./newest-verdict.js";

export interface RunLine
  extends Omit<RunFacts, "replay_flags">,
    Pick<ArchivedRun, "counts" | "in_progress" | "died_at"> {
  /** It plays a recorded trace again. */
  replay: boolean;
  /** The first of its scenarios, and how many it has. */
  scenario: string | null;
  scenarios: number;
}

export interface RunPage {
  runs: RunLine[];
  next_cursor: number | null;
}

/** An attempt with its newest verdict. */
export interface GradedAttempt extends Pick<RunFacts, "run_id" | "agent" | "replay_flags"> {
  attempt: AttemptDocument;
  turns: Turn[];
}

/** Runs a piece at a time, for a person who is looking through them. */
export class RunQueries {
  constructor(private readonly db: Database) {}

  /** Newest first. */
  async page({ agent, cursor, limit }: { agent?: string; cursor?: number; limit: number }): Promise<RunPage> {
    const rows = await this.db.all<Omit<RunFacts, "replay_flags"> & { key: number; alive_at: string | null }>(
      `SELECT key, run_id, seed, started_at, agent, ${await heartbeatIn(this.db)} AS alive_at FROM runs
       WHERE key < ? AND agent = coalesce(?, agent) ORDER BY key DESC LIMIT ?`,
      cursor ?? Number.MAX_SAFE_INTEGER,
      agent ?? null,
      limit + 1,
    );
    return {
      runs: await Promise.all(
        rows
          .slice(0, limit)
          .map(async ({ key, alive_at, ...run }) => ({ ...run, ...(await this.outcomeOf(key, alive_at)) })),
      ),
      next_cursor: nextCursor(rows, limit),
    };
  }

  async agents(limit: number): Promise<string[]> {
    return this.db.column("SELECT agent FROM runs GROUP BY agent ORDER BY max(key) DESC LIMIT ?", limit);
  }

  /** Of runs and searches together. */
  async countAlive(): Promise<number> {
    if (!(await this.db.has("runs", "alive_at"))) return 0;
    const sql = `SELECT (SELECT count(*) FROM runs WHERE alive_at > ?)
                   + (SELECT count(*) FROM searches WHERE used_at > ? AND progress ->> 'state' = 'running')`;
    return (await this.db.value<number>(sql, aliveSince(), aliveSince())) ?? 0;
  }

  async graded(by: "trace_id" | "attempt_id", id: string): Promise<GradedAttempt | undefined> {
    const row = await this.db.get<
      Omit<GradedAttempt, "attempt" | "turns"> & Record<"trace_id" | "planned" | "verdict" | "turns", string>
    >(
      `SELECT run_id, agent, replay_flags, trace_id, planned, verdict, turns FROM attempts
       JOIN runs ON runs.key = run ${joinNewestVerdict()} WHERE ${by} = ? AND verdict IS NOT NULL`,
      id,
    );
    if (!row) return undefined;
    const { trace_id, planned, verdict, turns, ...run } = row;
    const attempt = { ...this.db.parse<object>(planned), trace_id, ...this.db.parse<object>(verdict) };
    return { ...run, attempt: attempt as AttemptDocument, turns: this.db.parse(turns) };
  }

  /** The rules that each attempt of a run was played under, by the id of its trace. */
  async rulesByTrace(runId: string): Promise<Map<string, Rule[]>> {
    const traces = await this.db.all<{ trace_id: string; digest: string }>(
      `SELECT trace_id, setup_digest AS digest FROM attempts JOIN traces USING (trace_id)
       WHERE run = (SELECT key FROM runs WHERE run_id = ?)`,
      runId,
    );
    const rules = new Map<string, Rule[]>();
    for (const { trace_id, digest } of traces) rules.set(trace_id, (await readSetup(this.db, digest)).rules);
    return rules;
  }

  /** An attempt with no verdict counts as it does in the run's document. */
  private async outcomeOf(run: number, aliveAt: string | null): Promise<Omit<RunLine, keyof RunFacts>> {
    const tallies = await this.db.all<{ outcome: string; count: number }>(
      `SELECT coalesce(status, CASE WHEN trace_id IS NULL THEN 'waiting' ELSE 'running' END) AS outcome, count(*) AS count
       FROM attempts ${joinNewestVerdict()} WHERE run = ? GROUP BY outcome`,
      run,
    );
    const names = (await this.db.get(
      "SELECT min(planned ->> 'scenario') AS scenario, count(DISTINCT planned ->> 'scenario') AS scenarios FROM attempts WHERE run = ?",
      run,
    )) as Pick<RunLine, "scenario" | "scenarios">;
    const original = await this.db.value(
      "SELECT replay_of FROM attempts JOIN traces USING (trace_id) WHERE run = ? LIMIT 1",
      run,
    );
    const countOf = (wanted: string): number => tallies.find(({ outcome }) => outcome === wanted)?.count ?? 0;
    const [counts, running, waiting] = [tabulate(STATUSES, countOf), countOf("running"), countOf("waiting")];
    const fate = running + waiting > 0 && fateOf(aliveAt);
    return {
      ...names,
      replay: Boolean(original),
      counts: { ...counts, EVAL_ERROR: counts.EVAL_ERROR + running, NOT_RUN: counts.NOT_RUN + waiting },
      ...(fate === "running" && { in_progress: { running, waiting } }),
      ...(fate === "died" && { died_at: aliveAt as string }),
    };
  }
}
