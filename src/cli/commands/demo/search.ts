import { dirname, join } from "node:path";
import { sum } from "../../../core/collections.js";
import { rulesSchema } from "../../../core/profile/profile.js";
import { failedChecks } from "../../../grading/cause.js";
import type { AttemptDocument } from "../../../grading/documents.js";
import { storyOf } from "../../../report/call.js";
import { columns } from "../../../report/columns.js";
import type { Colors } from "../../../report/terminal.js";
import { planRun, type Runnable } from "../../../runner/plan.js";
import type { Finding } from "../../../search/documents.js";
import type { Store } from "../../../store/store.js";
import { sourcesOf } from "../../../wiring/sources.js";
import { type Job, runJob } from "../../jobs/running.js";
import { SHRINK_BUDGET, shrinkTrace } from "../shrink.js";

const ATTEMPTS = 10;
const CHECK = "duplicate_effect";
const STORM = [
  { fault: "latency", min_ms: 1, max_ms: 10 },
  { fault: "connection_reset", phase: "after", probability: 0.4 },
  { fault: "html_error", probability: 0.3 },
  { fault: "timeout", ms: 10, probability: 0.2 },
];

/** The end of the tour: random faults until the job's agent charges twice, and then the search for the one that did it. */
export async function stormAndShrink(
  runnable: Runnable,
  job: Job,
  store: Store,
  say: (...lines: string[]) => void,
  colors: Colors,
): Promise<Finding | undefined> {
  const scenario = { ...runnable.scenario, test_id: "storm", faults: rulesSchema().parse(STORM) };
  const run = await runJob({ ...job, tasks: planRun([{ ...runnable, scenario }], job.seed, ATTEMPTS) }, store, {
    quiet: true,
  });
  const faultsIn = ({ rules }: AttemptDocument): number => sum((rules ?? []).map(({ fired }) => fired));
  const [worst] = run.attempts
    .filter(({ checks }) => failedChecks(checks).some(({ check_id }) => check_id === CHECK))
    .sort((a, b) => faultsIn(b) - faultsIn(a));
  const trace = worst && (await sourcesOf(run, store).traceOf(worst));
  if (!trace) return undefined;
  say(...columns(trace.calls.map((call) => [`      ${call.seq}`, `${call.tool} `, storyOf(call, colors)])));

  const out = join(dirname(store.path), "regressions");
  const options = { agent: job.chosen.label, check: CHECK, budget: SHRINK_BUDGET, out, db: store.path, quiet: true };
  const { finding, lines } = await shrinkTrace(trace, store, options);
  say(...lines(colors));
  return finding;
}
