import type { Database } from "./database.js";

/** A scenario that an issue is about, and the rules that had fired when it failed. */
export interface Tie {
  scenario: string;
  rules: string[];
  /** The run whose cost it exceeded, where that was the failure. */
  baseline?: string;
}

/** `runs` are those that the issue was filed on. Ties from before format 5 do not name them. */
type StoredTie = Tie & { runs?: string[] };

/** Which scenarios each filed issue is about. */
export class IssueStore {
  constructor(private readonly db: Database) {}

  /** A later tie of the same scenario replaces the earlier, but for its runs, which the issue's text cites. */
  async tie(repository: string, number: number, ties: Tie[], runs: string[]): Promise<void> {
    const find = "SELECT tie FROM issue_ties WHERE number = ? AND repository = ? AND scenario = ?";
    const keep = `INSERT INTO issue_ties VALUES (?, ?, ?, ?)
                  ON CONFLICT (number, repository, scenario) DO UPDATE SET tie = excluded.tie`;
    await this.db.transaction(async (db) => {
      for (const tie of ties) {
        const key = [number, repository.toLowerCase(), tie.scenario];
        const earlier = await db.value<string>(find, ...key);
        await db.run(
          keep,
          ...key,
          JSON.stringify({ ...tie, runs: earlier ? db.parse<StoredTie>(earlier).runs : runs }),
        );
      }
    });
  }

  async tiesOf(number: number): Promise<(Tie & { repository: string })[]> {
    const sql = "SELECT repository, tie FROM issue_ties WHERE number = ? ORDER BY repository, scenario";
    return (await this.db.all<Record<"repository" | "tie", string>>(sql, number)).map(({ repository, tie }) => {
      const { runs: _, ...rest } = this.db.parse<StoredTie>(tie);
      return { ...rest, repository };
    });
  }

  /** The ids of the runs that filed issues rest on. Where a tie names none, that is any in which its scenario failed. */
  async evidence(): Promise<Set<string>> {
    const failedIn = `SELECT DISTINCT run_id FROM verdicts JOIN attempts ON attempts.key = attempt JOIN runs ON runs.key = run
                      WHERE status = 'FAIL' AND planned ->> 'scenario' = ?`;
    const ids = new Set<string>();
    for (const json of await this.db.column<string>("SELECT tie FROM issue_ties")) {
      const { scenario, runs, baseline } = this.db.parse<StoredTie>(json);
      for (const id of runs ?? (await this.db.column<string>(failedIn, scenario))) ids.add(id);
      if (baseline) ids.add(baseline);
    }
    return ids;
  }
}
