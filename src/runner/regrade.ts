import { tabulate } from "../core/collections.js";
import { UserError } from "../core/errors.js";
import type { ArchivedRun } from "../evidence/archive.js";
import type { Grader } from "../evidence/evidence.js";
import { type Scenario, TASK_KEYS } from "../scenario/scenario.js";
import type { Graded } from "../store/ledger.js";
import type { Store } from "../store/store.js";
import { randomHex } from "./ids.js";
import { missingTool } from "./opening.js";

/** Grades the complete attempts of a run again, from the store alone. `changed` gives new expectations, by `test_id`. */
export async function regrade(
  store: Store,
  run: ArchivedRun,
  grade: Grader,
  changed: Scenario[] = [],
): Promise<ArchivedRun> {
  const edits = new Map(changed.map((scenario) => [scenario.test_id, scenario]));
  const scenarios = new Map<string, Scenario>();
  const verdicts: Graded[] = [];
  for (const earlier of run.attempts) {
    const { attempt_id, scenario: testId, trace_id } = earlier;
    const stored = trace_id && (await store.runs.attemptOf(trace_id));
    const trace = stored && stored.ending?.status === "complete" && (await store.traces.read(trace_id));
    if (!trace) continue;
    const edit = edits.get(testId);
    const missing = edit && missingTool(edit, trace.setup.contracts);
    if (missing) throw new UserError(`${testId} expects a tool that the run did not have: ${missing}`);
    const scenario = scenarios.get(testId) ?? (edit ? withExpectations(stored.scenario, edit) : stored.scenario);
    scenarios.set(testId, scenario);
    const evidence = { scenario, trace, turns: stored.turns, baseline: stored.planned.baseline };
    const verdict = await grade(evidence, { earlier });
    verdicts.push({ attemptId: attempt_id, scenario, verdict });
  }
  const gradingId = randomHex();
  await store.ledger.addGrading(run.run_id, gradingId, verdicts);
  return (await store.runs.read(gradingId)) as ArchivedRun;
}

/** What the agent met is history, so only what is asked of it can change. */
function withExpectations(ran: Scenario, edit: Scenario): Scenario {
  const interrupt = ran.interrupt && { ...ran.interrupt, cancels: (edit.interrupt ?? ran.interrupt).cancels };
  return { ...edit, ...tabulate(TASK_KEYS, (key) => ran[key]), faults: ran.faults, interrupt } as Scenario;
}
