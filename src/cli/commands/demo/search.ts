import { dirname, join } from "node:path";
import { executeRun, type RunRequest, requestFor } from "../../../app/run.js";
import { shrinkTrace } from "../../../app/search.js";
import { dbFlag, sourcesOf } from "../../../app/sources.js";
import { failedChecks } from "../../../checks/cause.js";
import { sum } from "../../../core/collections.js";
import { rulesSchema } from "../../../core/profile/profile.js";
import type { AttemptDocument } from "../../../evidence/documents.js";
import { storyOf } from "../../../report/call.js";
import { columns } from "../../../report/columns.js";
import { shrinkLines } from "../../../report/finding.js";
import type { Colors } from "../../../report/terminal.js";
import type { Runnable } from "../../../runner/plan.js";
import type { SearchFinding } from "../../../search/documents.js";
import { DEFAULT_DB } from "../../../store/folders.js";
import { isServer } from "../../../store/location.js";
import type { Store } from "../../../store/store.js";
import { SHRINK_BUDGET } from "../shrink.js";

const ATTEMPTS = 10;
const CHECK = "duplicate_effect";
const STORM = [
  { fault: "latency", min_ms: 1, max_ms: 10 },
  { fault: "connection_reset", phase: "after", probability: 0.4 },
  { fault: "html_error", probability: 0.3 },
  { fault: "timeout", ms: 10, probability: 0.2 },
];

/** The end of the tour: random faults until the agent charges twice, and then the search for the one that did it. */
export async function stormAndShrink(
  runnable: Runnable,
  { agent, seed }: RunRequest,
  store: Store,
  say: (...lines: string[]) => void,
  colors: Colors,
): Promise<SearchFinding | undefined> {
  const scenario = { ...runnable.scenario, test_id: "storm", faults: rulesSchema().parse(STORM) };
  const run = await executeRun(requestFor(agent, [{ ...runnable, scenario }], seed, ATTEMPTS), store);
  const faultsIn = ({ rules }: AttemptDocument): number => sum((rules ?? []).map(({ fired }) => fired));
  const [worst] = run.attempts
    .filter(({ checks }) => failedChecks(checks).some(({ check_id }) => check_id === CHECK))
    .sort((a, b) => faultsIn(b) - faultsIn(a));
  const trace = worst && (await sourcesOf(run, store).traceOf(worst));
  if (!trace) return undefined;
  say(...columns(trace.calls.map((call) => [`      ${call.seq}`, `${call.tool} `, storyOf(call, colors)])));

  const out = join(dirname(isServer(store.path) ? DEFAULT_DB : store.path), "regressions");
  const shrunk = await shrinkTrace(agent, trace, store, { check: CHECK, budget: SHRINK_BUDGET, out });
  say(...shrinkLines(shrunk, { agent: agent.replay_flags ?? "", db: dbFlag(store) }, colors));
  return shrunk.finding;
}
