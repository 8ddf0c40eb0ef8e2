import type { Database } from "./database.js";

/** A scenario that an issue is about, and the rules that had fired when it failed. */
export interface Tie {
  scenario: string;
  rules: string[];
  /** The run whose cost it exceeded, where that was the failure. */
  baseline?: string;
}

/** Which scenarios each filed issue is about. */
export class IssueStore {
  constructor(private readonly db: Database) {}

  /** A later tie of the same scenario replaces the earlier. */
  async tie(repository: string, number: number, ties: Tie[]): Promise<void> {
    const sql = "INSERT OR REPLACE INTO issue_ties VALUES (?, ?, ?, ?)";
    this.db.transaction(() => {
      for (const tie of ties) this.db.run(sql, number, repository.toLowerCase(), tie.scenario, JSON.stringify(tie));
    });
  }

  async tiesOf(number: number): Promise<(Tie & { repository: string })[]> {
    const sql = "SELECT repository, tie FROM issue_ties WHERE number = ?";
    const rows = this.db.all<Record<"repository" | "tie", string>>(sql, number);
    return rows.map(({ repository, tie }) => ({ ...this.db.parse<Tie>(tie), repository }));
  }
}
