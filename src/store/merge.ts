import { UserError } from "../core/errors.js";
import { copyTables, withSource } from "./copy.js";
import type { Database } from "./database.js";
import type { StoredShard } from "./shards.js";

const keyOfRun = (store: string): string => `(SELECT key FROM ${store}.runs WHERE run_id = ?)`;
const firstGrading = (store: string): string =>
  `(SELECT min(key) FROM ${store}.gradings WHERE run = ${keyOfRun(store)})`;

/** Copies a whole store, or nothing of it. The attempts of its shards take their planned places in the run. */
export function absorb(db: Database, path: string, shards: StoredShard[], runId: string): void {
  withSource(db, path, () => {
    for (const shard of shards) {
      db.run(`INSERT INTO moved VALUES ('runs', ${keyOfRun("source")}, ${keyOfRun("main")})`, shard.run_id, runId);
      const gradings = `INSERT INTO moved VALUES ('gradings', ${firstGrading("source")}, ${firstGrading("main")})`;
      db.run(gradings, shard.run_id, runId);
      fillPlaces(db, path, shard, runId);
    }
    copyTables(db, path);
  });
}

function fillPlaces(db: Database, path: string, shard: StoredShard, runId: string): void {
  const attemptsOf = (store: string, id: string): { key: number; attempt: string }[] =>
    db.all(
      `SELECT key, json_remove(planned, '$.attempt_id', '$.baseline') || scenario_digest AS attempt
       FROM ${store}.attempts WHERE run = ${keyOfRun(store)} ORDER BY key`,
      id,
    );
  const theirs = new Map(attemptsOf("source", shard.run_id).map(({ key, attempt }) => [attempt, key]));
  const places = attemptsOf("main", runId).filter(({ attempt }) => theirs.has(attempt));
  if (places.length !== theirs.size)
    throw new UserError(
      `${path}: its attempts were planned otherwise. Merge with the version of toolquake that ran it`,
    );
  const columns = db.column("SELECT name FROM pragma_table_info('attempts', 'main') WHERE name NOT IN ('key', 'run')");
  const sql = `UPDATE main.attempts SET (${columns}) = (SELECT ${columns} FROM source.attempts WHERE key = ?) WHERE key = ?`;
  for (const { key, attempt } of places) db.run(sql, theirs.get(attempt) as number, key);
}
