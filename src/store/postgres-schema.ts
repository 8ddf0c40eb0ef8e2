// The store's tables and SQL are written once, for SQLite. This is all that PostgreSQL needs to run them.
import type { ClientBase } from "pg";
import { MIGRATIONS, refuseNewer } from "./migrations.js";

export const SCHEMA = "toolquake";
/** The advisory lock that every transaction shares, and a migration takes for itself. */
export const STORE_LOCK = 0x7471616b;

const SPELLINGS: [RegExp, string][] = [
  [/\bkey INTEGER PRIMARY KEY/g, "key INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY"],
  [/\bINTEGER\b/g, "BIGINT"],
  [/\bREAL\b/g, "DOUBLE PRECISION"],
  [/\bTEXT\b/g, 'TEXT COLLATE "C"'],
  [/ STRICT;/g, ";"],
  // A value may be longer than a B-tree takes.
  [/trace_keys \(name, value, trace\)/, "trace_keys USING hash (value)"],
];

// PostgreSQL refuses a whole JSON document for one NUL or half a surrogate pair in it.
const SQLITE_FUNCTIONS = String.raw`
  CREATE FUNCTION readable_json(text) RETURNS json LANGUAGE sql IMMUTABLE
    AS $$ SELECT regexp_replace($1, '\\u(0000|d[89a-f]..)', '\\u0020', 'g')::json $$;
  CREATE FUNCTION json_field(text, text) RETURNS text LANGUAGE sql IMMUTABLE
    AS $$ SELECT ${SCHEMA}.readable_json($1) ->> $2 $$;
  CREATE OPERATOR ->> (LEFTARG = text, RIGHTARG = text, FUNCTION = json_field);
  CREATE FUNCTION json_each(text, text) RETURNS TABLE (value json) LANGUAGE sql IMMUTABLE
    AS $$ SELECT json_array_elements(${SCHEMA}.readable_json($1) #> (string_to_array($2, '.'))[2:]) $$;
  CREATE FUNCTION unixepoch(text, text) RETURNS double precision LANGUAGE sql STABLE
    AS $$ SELECT date_part('epoch', $1::timestamptz) $$;`;

/** 0 where the database has no store. */
export async function formatOf(client: ClientBase, path: string): Promise<number> {
  const found = await client.query("SELECT 1 FROM pg_tables WHERE schemaname = $1 AND tablename = 'format'", [SCHEMA]);
  const format = found.rowCount ? (await client.query("SELECT format FROM format")).rows[0].format : 0;
  refuseNewer(path, format);
  return format;
}

/** Replicas that start together wait for each other, and all but the first find nothing left to do. */
export async function migrate(client: ClientBase, path: string): Promise<void> {
  await client.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(${STORE_LOCK})`);
  const format = await formatOf(client, path);
  if (format === 0) {
    // An administrator may have made the schema for a role that cannot.
    const made = await client.query("SELECT 1 FROM pg_namespace WHERE nspname = $1", [SCHEMA]);
    if (!made.rowCount) await client.query(`CREATE SCHEMA ${SCHEMA}`);
    await client.query(`CREATE TABLE format AS SELECT 0 AS format; ${SQLITE_FUNCTIONS}`);
  }
  for (const step of MIGRATIONS.slice(format))
    await client.query(SPELLINGS.reduce((sql, [theirs, ours]) => sql.replace(theirs, ours), step));
  await client.query(`UPDATE format SET format = ${MIGRATIONS.length}; COMMIT`);
}
