import { existsSync } from "node:fs";
import { isFolder } from "../config/files.js";
import { loadTraceFile } from "../config/trace-file.js";
import { UserError } from "../core/errors.js";
import type { TraceDocument } from "../core/trace.js";
import { Store } from "../store/store.js";

const MAX_CANDIDATES = 5;

export async function withStore<T>(db: string, work: (store: Store) => Promise<T>): Promise<T> {
  const store = new Store(db, { create: false });
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

/** The id that this is, or is the only one to start with. */
export async function findTrace(store: Store, idOrPrefix: string): Promise<TraceDocument> {
  const ids = await store.traces.idsStartingWith(idOrPrefix, MAX_CANDIDATES);
  if (ids.length > 1 && ids[0] !== idOrPrefix) {
    throw new UserError(`"${idOrPrefix}" starts several ids, such as ${ids.join(", ")}. Give more of it`);
  }
  const trace = ids[0] && (await store.traces.read(ids[0]));
  if (!trace) throw new UserError(`there is no trace "${idOrPrefix}" in ${store.path}. toolquake show lists them`);
  return trace;
}

/** No id has a slash, and hardly one ends in .json, so a misspelt file is reported as a file. */
export function isFileName(argument: string): boolean {
  return /[/\\]|\.json$/i.test(argument) || (existsSync(argument) && !isFolder(argument));
}

/** An exported trace, or a stored one. */
export async function traceFrom(idOrFile: string, db: string): Promise<TraceDocument> {
  if (isFileName(idOrFile)) return loadTraceFile(idOrFile);
  if (!existsSync(db))
    throw new UserError(`there is no trace "${idOrFile}": ${db} does not exist. Name the store with --db`);
  return withStore(db, (store) => findTrace(store, idOrFile));
}
