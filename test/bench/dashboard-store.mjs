// Grows a small store, which real runs have written, into a large one by copying its rows under new ids.
import { DatabaseSync } from "@photostructure/sqlite";

/** `runs` runs of `attempts` attempts each, and then traces of no run until there are `traces` in all. */
export function grow(path, { runs, attempts, traces }) {
  const db = new DatabaseSync(path);
  const one = (sql) => Object.values(db.prepare(sql).all()[0])[0];
  const copy = (table, from, changed) => {
    const columns = db
      .prepare(`SELECT name FROM pragma_table_info('${table}')`)
      .all()
      .map(({ name }) => name);
    db.exec(`INSERT INTO ${table} SELECT ${columns.map((name) => changed[name] ?? `${table}.${name}`)} FROM ${from}`);
  };
  const [BASE, NEW_ID] = [1000, "lower(hex(randomblob(16)))"];
  const wanted = traces - one("SELECT count(*) FROM traces");
  db.exec(`PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
    CREATE TEMP TABLE copies AS WITH RECURSIVE numbers(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM numbers LIMIT ${wanted})
    SELECT n + ${BASE} AS new_key, ${NEW_ID} AS new_id, 1 + n % ${one("SELECT count(*) FROM attempts")} AS source,
      iif(n < ${runs * attempts}, ${BASE} + n / ${attempts}, NULL) AS new_run FROM numbers`);

  const newRuns = "(SELECT DISTINCT new_run FROM copies WHERE new_run)";
  const sources = "copies CROSS JOIN attempts ON attempts.key = source";
  const withTraces = `${sources} CROSS JOIN traces USING (trace_id)`;
  copy("runs", `${newRuns} JOIN runs ON key = 1`, { key: "new_run", run_id: NEW_ID });
  copy("gradings", `${newRuns} JOIN gradings ON key = 1`, { key: "new_run", run: "new_run", grading_id: NEW_ID });
  copy("traces", withTraces, { key: "new_key", trace_id: "new_id" });
  copy("calls", `${withTraces} CROSS JOIN calls ON trace = traces.key`, { trace: "new_key" });
  copy("attempts", `${sources} WHERE new_run`, {
    key: "new_key",
    attempt_id: "new_id",
    run: "new_run",
    trace_id: "new_id",
    planned: "json_set(planned, '$.attempt_id', new_id)",
  });
  copy("verdicts", "copies CROSS JOIN verdicts ON attempt = source WHERE new_run", {
    attempt: "new_key",
    grading: "new_run",
  });
  db.exec("COMMIT");
  const counts = Object.fromEntries(
    ["traces", "calls", "runs", "attempts"].map((table) => [table, one(`SELECT count(*) FROM ${table}`)]),
  );
  db.close();
  return counts;
}
