import type { Database } from "./database.js";

/** A scenario that an issue is about, and the rules that had fired when it failed. */
export interface Tie {
  scenario: string;
  rules: string[];
}

/** Which scenarios each filed issue is about. */
export class IssueStore {
  constructor(private readonly db: Database) {}

  /** A later tie of the same scenario replaces the earlier. */
  async tie(repository: string, number: number, ties: Tie[]): Promise<void> {
    const sql = "INSERT OR REPLACE INTO issue_ties VALUES (?, ?, ?, ?)";
    this.db.transaction(() => {
      for (const { scenario, rules } of ties)
        this.db.run(sql, number, repository.toLowerCase(), scenario, JSON.stringify(rules));
    });
  }

  async tiesOf(number: number): Promise<(Tie & { repository: string })[]> {
    const sql = "SELECT repository, scenario, rules FROM issue_ties WHERE number = ?";
    const rows = this.db.all<Record<"repository" | "scenario" | "rules", string>>(sql, number);
    return rows.map((row) => ({ ...row, rules: this.db.parse(row.rules) }));
  }
}
