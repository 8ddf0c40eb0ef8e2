import { existsSync } from "node:fs";
import { isFolder } from "../config/files.js";
import { openTraceFile } from "../config/trace-file.js";
import { UserError } from "../core/errors.js";
import type { StreamedTrace } from "../core/replay/streamed.js";
import type { TraceDocument } from "../core/trace.js";
import { traceIdOfValue } from "../core/trace-keys.js";
import type { ArchivedRun } from "../evidence/archive.js";
import { checkAttempt, streamTrace } from "../runner/recording.js";
import { NoStore } from "../store/database.js";
import { printable } from "../store/location.js";
import { Store } from "../store/store.js";
import { wholeTrace } from "../store/streamed-trace.js";

const MAX_CANDIDATES = 5;

export async function withStore<T>(
  db: string,
  work: (store: Store) => Promise<T>,
  options = { create: false },
): Promise<T> {
  const store = await Store.open(db, options);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** Gives what `otherwise` does where there is no store. */
export function withStoreOr<T>(db: string, work: (store: Store) => Promise<T>, otherwise: () => T): Promise<T> {
  return withStore(db, work).catch((error) => {
    if (error instanceof NoStore) return otherwise();
    throw error;
  });
}

/** Makes the store where there is none yet. */
export function withWritableStore<T>(db: string, work: (store: Store) => Promise<T>): Promise<T> {
  return withStore(db, work, { create: true });
}

/** The trace, run or grading whose id this is, or is the only one to start with it. */
async function find(store: Store, idOrPrefix: string): Promise<{ trace: StreamedTrace } | { run: ArchivedRun }> {
  const traceIds = await store.traces.idsStartingWith(idOrPrefix && traceIdOfValue(idOrPrefix), MAX_CANDIDATES);
  const ids = [...traceIds, ...(await store.runs.idsStartingWith(idOrPrefix, MAX_CANDIDATES))];
  const [id = "", ...others] = ids.includes(idOrPrefix) ? [idOrPrefix] : ids;
  if (others.length > 0)
    throw new UserError(`"${idOrPrefix}" starts several ids, such as ${ids.join(", ")}. Give more of it`);
  const trace = await streamTrace(store, id);
  if (trace) return { trace };
  const run = await store.runs.read(id);
  if (run) return { run };
  throw new UserError(`there is no trace "${idOrPrefix}" in ${store.path}, and no such run. toolquake show lists them`);
}

export async function findRun(store: Store, idOrPrefix: string): Promise<ArchivedRun> {
  const found = await find(store, idOrPrefix);
  if ("run" in found) return found.run;
  throw new UserError(`"${idOrPrefix}" is a trace, and this needs a run. toolquake show lists them`);
}

/** No id has a slash, and hardly one ends in .json, so a misspelt file is reported as a file. */
export function isFileName(argument: string): boolean {
  return /[/\\]|\.json$/i.test(argument) || (existsSync(argument) && !isFolder(argument));
}

/** The store is open meanwhile. */
export interface Uses<T> {
  trace(trace: StreamedTrace): T | Promise<T>;
  run(run: ArchivedRun, store: Store): T | Promise<T>;
}

/** Hands over an exported trace, a stored one or a run. */
export async function lookUp<T>(idOrFile: string, db: string, uses: Uses<T>): Promise<T> {
  if (isFileName(idOrFile)) {
    const trace = openTraceFile(idOrFile);
    return uses.trace({ ...trace, outline: checkAttempt(trace.outline, idOrFile) });
  }
  const use = async (store: Store): Promise<T> => {
    const found = await find(store, idOrFile);
    return "run" in found ? uses.run(found.run, store) : uses.trace(found.trace);
  };
  return withStoreOr(db, use, () => {
    throw new UserError(`there is no trace "${idOrFile}", and no store at ${printable(db)}. Name the store with --db`);
  });
}

export function traceFrom(idOrFile: string, db: string): Promise<TraceDocument> {
  return withTrace(idOrFile, db, wholeTrace);
}

export function withTrace<T>(idOrFile: string, db: string, trace: Uses<T>["trace"]): Promise<T> {
  return lookUp(idOrFile, db, {
    trace,
    run() {
      throw new UserError(
        `"${idOrFile}" is a run, and this needs a trace. toolquake show ${idOrFile} names those that failed`,
      );
    },
  });
}
