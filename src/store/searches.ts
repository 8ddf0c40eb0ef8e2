import type { Rule } from "../core/profile/rule.js";
import { traceDocument } from "../core/replay/document.js";
import type { Call, TraceDocument, TraceHead } from "../core/trace.js";
import type { Verdict } from "../evidence/documents.js";
import type { Turn } from "../evidence/evidence.js";
import type { SearchReport } from "../evidence/search-report.js";
import { type Database, nextCursor } from "./database.js";
import { keepSetup, readSetup } from "./kept.js";
import { fateOf } from "./liveness.js";

export interface StoredSearch {
  search_id: string;
  /** A digest of what is searched. */
  subject: string;
  agent: string;
  seed: string;
  budget: number;
}

export interface SearchLine extends Omit<StoredSearch, "subject"> {
  /** When it last gave a sign of life. */
  used_at: string;
  /** Earlier releases kept none. */
  report: SearchReport | null;
  died: boolean;
}

export interface SearchPage {
  searches: SearchLine[];
  next_cursor: number | null;
}

interface SearchAttempt {
  trace: TraceDocument;
  turns: Turn[];
  verdict: Verdict;
  /** No other attempt ran meanwhile. */
  alone: boolean;
}

/** The setup is stored without its rules, which are all that differs among the attempts. */
type AttemptRow = Omit<SearchAttempt, "trace"> & { head: Omit<TraceHead, "setup">; rules: Rule[]; calls: Call[] };

const SEARCH_KEY = "(SELECT key FROM searches WHERE search_id = ?)";

/** The attempts of `explore` and `shrink`, so that a search can be carried on. */
export class SearchStore {
  constructor(private readonly db: Database) {}

  /** For one that is here already, only the budget changes. */
  async keep({ search_id, subject, agent, seed, budget }: StoredSearch): Promise<void> {
    const sql = `INSERT INTO searches (search_id, subject, agent, seed, budget, used_at) VALUES (?, ?, ?, ?, ?, ?)
                 ON CONFLICT (search_id) DO UPDATE SET budget = excluded.budget, used_at = excluded.used_at`;
    await this.db.run(sql, search_id, subject, agent, seed, budget, new Date().toISOString());
  }

  /** The latest first. */
  async startingWith(prefix: string, limit: number): Promise<StoredSearch[]> {
    const sql = `SELECT search_id, subject, agent, seed, budget FROM searches
                 WHERE search_id >= ? AND search_id < ? ORDER BY used_at DESC LIMIT ?`;
    return this.db.all(sql, prefix, `${prefix}\x7f`, limit);
  }

  /** It is the search's heartbeat too. */
  async report(searchId: string, report: SearchReport): Promise<void> {
    const sql = "UPDATE searches SET progress = ?, used_at = ? WHERE search_id = ?";
    await this.db.run(sql, JSON.stringify(report), new Date().toISOString(), searchId);
  }

  /** Those whose ids have this `start`, the newest first. */
  async page({ start = "", cursor, limit }: { start?: string; cursor?: number; limit: number }): Promise<SearchPage> {
    const rows = await this.db.all<Omit<SearchLine, "report" | "died"> & { key: number; progress: string | null }>(
      `SELECT key, search_id, agent, seed, budget, used_at, progress FROM searches
       WHERE search_id >= ? AND search_id < ? AND key < ? ORDER BY key DESC LIMIT ?`,
      start,
      `${start}\x7f`,
      cursor ?? Number.MAX_SAFE_INTEGER,
      limit + 1,
    );
    const searches = rows.slice(0, limit).map(({ key: _, progress, ...search }) => {
      const report = this.db.parse<SearchReport | null>(progress ?? "null");
      return { ...search, report, died: report?.state === "running" && fateOf(search.used_at) === "died" };
    });
    return { searches, next_cursor: nextCursor(rows, limit) };
  }

  async addAttempt(searchId: string, name: string, { trace, ...rest }: SearchAttempt): Promise<void> {
    const { setup, calls, state: _, format: __, ...head } = trace;
    const row: AttemptRow = { ...rest, head, rules: setup.rules, calls };
    const sql = `INSERT INTO search_attempts SELECT key, ?, ?, ? FROM searches WHERE search_id = ?
                 ON CONFLICT (search, name) DO UPDATE SET setup_digest = excluded.setup_digest, attempt = excluded.attempt`;
    await this.db.transaction(async (db) => {
      await db.run(sql, name, await keepSetup(db, { ...setup, rules: [] }), JSON.stringify(row), searchId);
      await db.run("UPDATE searches SET used_at = ? WHERE search_id = ?", new Date().toISOString(), searchId);
    });
  }

  async attempt(searchId: string, name: string): Promise<SearchAttempt | undefined> {
    const sql = `SELECT setup_digest, attempt FROM search_attempts WHERE search = ${SEARCH_KEY} AND name = ?`;
    const row = await this.db.get<Record<"setup_digest" | "attempt", string>>(sql, searchId, name);
    if (!row) return undefined;
    const { head, rules, calls, ...rest } = this.db.parse<AttemptRow>(row.attempt);
    const setup = { ...(await readSetup(this.db, row.setup_digest)), rules };
    return { ...rest, trace: traceDocument({ ...head, setup }, calls) };
  }
}
