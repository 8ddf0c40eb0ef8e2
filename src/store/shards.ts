import type { JsonObject } from "../core/json.js";
import type { Scenario } from "../scenario/scenario.js";
import type { Database } from "./database.js";

/** All that the shards of one run have in common. From it, the attempts of the whole run can be planned again. */
export interface ShardPlan {
  shards: number;
  seed: string;
  repeat: number;
  scenarios: Scenario[];
  /** A digest of each scenario's contracts, by `test_id`. */
  contracts: JsonObject;
}

export interface Shard {
  /** From 1. */
  part: number;
  plan: ShardPlan;
}

export interface StoredShard extends Shard {
  /** The id of the run that it was on its own. */
  shard_id: string;
  /** The run that holds its attempts: its own, or after a merge the whole one. */
  run_id: string;
}

/** Which runs are shards, and which shards a merged run has. */
export class ShardStore {
  constructor(private readonly db: Database) {}

  async add(runId: string, { part, plan }: Shard): Promise<void> {
    const sql = "INSERT INTO shards VALUES (?, (SELECT key FROM runs WHERE run_id = ?), ?, ?)";
    await this.db.run(sql, runId, runId, part, JSON.stringify(plan));
  }

  /** Those of the newest run first. */
  async list(): Promise<StoredShard[]> {
    const rows = await this.db.all<Omit<StoredShard, "plan"> & { plan: string }>(
      "SELECT shard_id, run_id, part, plan FROM shards JOIN runs ON key = run ORDER BY run DESC, part",
    );
    return rows.map((row) => ({ ...row, plan: this.db.parse(row.plan) }));
  }
}
