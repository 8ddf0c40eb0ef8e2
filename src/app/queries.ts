import type { Hono } from "hono";
import { UserError } from "../core/errors.js";
import { suggestion } from "../core/nearest.js";
import { shellWord, shortId } from "../report/terminal.js";
import { readAttempt, readTrace, streamTrace } from "../runner/recording.js";
import { queryApp } from "../server/control/queries/app.js";
import type { Commands } from "../server/control/queries/trace.js";
import { unknown } from "../server/control/requests.js";
import { textStream } from "../server/control/text-stream.js";
import type { CandidateChoice } from "../store/failure-candidates.js";
import type { Store } from "../store/store.js";
import { RUN_FORMATS, traceText } from "./formats.js";
import { dbFlag, sourcesOf } from "./sources.js";

const FORMATS = ["json", "html", "junit", "scenario"] as const;

/** A page follows the store, so it cannot read all of a large one each time. */
const CLUSTERED_TRACES = 2000;

export type ClustersView = Awaited<ReturnType<typeof clustersView>>;

async function clustersView(store: Store, origin: CandidateChoice["origin"]) {
  const { clustersIn } = await import("./clusters.js");
  const found = await clustersIn(store, { origin, newest: CLUSTERED_TRACES });
  return { ...found, limit: CLUSTERED_TRACES, command: `toolquake show --clusters${dbFlag(store)}` };
}

function commandsOf(store: Store): Commands {
  const scenario: Commands["scenario"] = async ({ id, input }) => {
    const trace = (await readTrace(store, id)) ?? unknown("trace", id);
    const { originalWithWords, scenarioOf } = await import("./trace-scenario.js");
    const original = await originalWithWords(trace, (traceId) => readTrace(store, traceId));
    const warnings: string[] = [];
    const text = scenarioOf(trace, {
      input: input === undefined ? [] : [input],
      original,
      warn: (line) => warnings.push(line),
    });
    return { text, warnings };
  };
  return {
    scenario,
    clusters: (origin) => clustersView(store, origin),
    async export({ id, format: asked, input }) {
      const format = FORMATS.find((name) => name === asked);
      if (!format) throw new UserError(`unknown format "${asked}". ${suggestion(asked, FORMATS)}`);
      if (format === "scenario") return (await scenario({ id, input })).text;
      const trace = await streamTrace(store, id);
      const text = trace && (await traceText(trace, format));
      if (text) return typeof text === "string" ? text : textStream(text);
      const run = (await store.runs.read(id)) ?? unknown("trace", id);
      return RUN_FORMATS[format](run, sourcesOf(run, store));
    },
    attemptTrace: (traceId) => readAttempt(store, traceId),
    // An attempt's id is minted, so its start tells it apart. One that a client chose may not.
    replayCommand: (traceId, flags) =>
      `toolquake replay ${flags ? `${shellWord(shortId(traceId))} ${flags}` : shellWord(traceId)}${dbFlag(store)}`,
  };
}

/** The routes of the control port that only read the store. */
export function queriesOf(store: Store): Hono {
  return queryApp(store, commandsOf);
}
