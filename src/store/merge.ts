import { cached } from "../core/collections.js";
import { UserError } from "../core/errors.js";
import { copyTables, type NewKeys } from "./copy.js";
import type { Database } from "./database.js";
import { Sqlite } from "./sqlite.js";

/** The shards of a file, by the ids of their own runs, and the run that they become part of. */
export interface Joining {
  shards: string[];
  runId: string;
}

const RUN_KEY = "(SELECT key FROM runs WHERE run_id = ?)";
const KEYS = { runs: `SELECT ${RUN_KEY}`, gradings: `SELECT min(key) FROM gradings WHERE run = ${RUN_KEY}` };

/** Copies a whole file, or nothing of it. The attempts of its shards take their planned places in the run. */
export async function absorb(into: Database, path: string, joining?: Joining): Promise<void> {
  const source = await Sqlite.open(path, { create: false });
  try {
    // One snapshot, though a sandbox may still be writing to the file.
    await source.run("BEGIN");
    await into.transaction(async (target) => {
      const newKeys: NewKeys = new Map();
      for (const shard of joining?.shards ?? []) {
        const { runId } = joining as Joining;
        for (const [table, sql] of Object.entries(KEYS)) {
          const [theirs, ours] = [await source.value<number>(sql, shard), await target.value<number>(sql, runId)];
          cached(newKeys, table, () => new Map()).set(theirs as number, ours as number);
        }
        await fillPlaces(source, shard, target, runId);
      }
      await copyTables(source, target, newKeys);
    });
  } finally {
    await source.close();
  }
}

async function fillPlaces(source: Database, shard: string, target: Database, runId: string): Promise<void> {
  const [theirs, ours] = [await placesOf(source, shard), await placesOf(target, runId)];
  const columns = ["attempt_id", "planned", "trace_id", "turns", "ending"];
  const fill = `UPDATE attempts SET ${columns.map((column) => `${column} = ?`)} WHERE key = ?`;
  for (const [place, key] of theirs) {
    const here = ours.get(place);
    if (here === undefined)
      throw new UserError(
        `${source.path}: its attempts were planned otherwise. Merge with the version of toolquake that ran it`,
      );
    await target.run(
      fill,
      ...(await source.column<string>(`SELECT ${columns} FROM attempts WHERE key = ?`, key)),
      here,
    );
  }
}

/** The key of each attempt, by what was planned for it. */
async function placesOf(db: Database, runId: string): Promise<Map<string, number>> {
  const sql = `SELECT key, planned, scenario_digest FROM attempts WHERE run = ${RUN_KEY}`;
  const rows = await db.all<{ key: number; planned: string; scenario_digest: string }>(sql, runId);
  return new Map(
    rows.map(({ key, planned, scenario_digest }) => [
      JSON.stringify({ ...db.parse<object>(planned), attempt_id: undefined, baseline: undefined }) + scenario_digest,
      key,
    ]),
  );
}
