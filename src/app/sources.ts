import type { ArchivedRun } from "../evidence/archive.js";
import type { Sources } from "../report/failure.js";
import { shellWord, shortId } from "../report/terminal.js";
import { readAttempt } from "../runner/recording.js";
import { DEFAULT_DB } from "../store/folders.js";
import { isServer } from "../store/location.js";
import type { Store } from "../store/store.js";

/** The end of a printed command that must find this store. A flag would override the variable, and lack its password. */
export function dbFlag({ path, location }: Store): string {
  const isFound = path === DEFAULT_DB || (isServer(location) && location === process.env.TOOLQUAKE_DB);
  return isFound ? "" : ` --db ${shellWord(path)}`;
}

/** Where a report finds each attempt's trace, and the command that replays it. */
export function sourcesOf({ replay_flags }: Pick<ArchivedRun, "replay_flags">, store: Store): Sources {
  return {
    traceOf: async ({ trace_id }) => (trace_id ? readAttempt(store, trace_id) : undefined),
    replayOf: ({ trace_id }) =>
      trace_id && replay_flags ? `toolquake replay ${shortId(trace_id)} ${replay_flags}${dbFlag(store)}` : undefined,
  };
}
