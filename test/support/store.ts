// Looks into a scratch folder's store, whichever kind that is.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { ON_POSTGRES, storeVariable } from "./cli.js";
import { dump, psql } from "./postgres.js";

export const storeOf = (cwd) => storeVariable(cwd).TOOLQUAKE_DB ?? join(cwd, ".toolquake/toolquake.db");

/** All that it holds. */
export function storedText(cwd) {
  if (ON_POSTGRES) return dump(storeOf(cwd));
  const files = dirname(storeOf(cwd));
  return readdirSync(files)
    .map((name) => readFileSync(join(files, name), "latin1"))
    .join();
}

export function changeStore(cwd, { sqlite, postgres }) {
  if (ON_POSTGRES) return void psql(storeOf(cwd), `SET search_path = toolquake; ${postgres}`);
  const db = new DatabaseSync(storeOf(cwd), { timeout: 10_000 });
  db.exec(sqlite);
  db.close();
}

export function removeStore(cwd) {
  if (ON_POSTGRES) psql(storeOf(cwd), "DROP SCHEMA toolquake CASCADE");
  else rmSync(dirname(storeOf(cwd)), { recursive: true });
}
