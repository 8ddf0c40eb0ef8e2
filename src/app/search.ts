import { createColors } from "picocolors";
import { CHECKS } from "../checks/table.js";
import type { LoadedScenario } from "../config/scenarios.js";
import { UserError } from "../core/errors.js";
import { suggestion } from "../core/nearest.js";
import { withFunctionsMocked } from "../core/replay/stand-ins.js";
import type { TraceDocument } from "../core/trace.js";
import { plural } from "../core/words.js";
import { isAttempt } from "../evidence/archive.js";
import { cameLate } from "../evidence/facts/conversation.js";
import { exploredNothing, remarksOn } from "../report/exploration.js";
import { safe } from "../report/terminal.js";
import { DEFAULT_SETTLE_MS } from "../runner/late-calls.js";
import type { Scenario } from "../scenario/scenario.js";
import type { Exploration, SearchFacts, SearchFinding } from "../search/documents.js";
import { explore } from "../search/explore.js";
import { repeatFor } from "../search/odds.js";
import { planKey } from "../search/plan.js";
import { shrink, targetIn } from "../search/shrink.js";
import { examined, HANG } from "../search/trials.js";
import type { Store } from "../store/store.js";
import { keepFinding } from "./keep-finding.js";
import { contractsToRun, localToolset } from "./local-code.js";
import type { NamedAgent } from "./run.js";
import { type SearchSettings, withAttempts } from "./search-attempts.js";
import { withReport } from "./search-record.js";
import { evidenceOf, withoutPeople } from "./trace-scenario.js";

export interface ShrinkSettings extends SearchSettings {
  /** What the user said in each turn, for a trace that lacks it. */
  input?: string[];
  /** Files whose contracts take the place of the recorded contracts of their names. */
  contracts?: string[];
}

/** `from` is how many disturbances the trace had. */
type Shrinking = { finding: SearchFinding & SearchFacts; from: number };

export function exploreScenarios(
  agent: NamedAgent,
  runnables: LoadedScenario[],
  store: Store,
  settings: SearchSettings,
): Promise<Exploration> {
  const about = runnables.length > 1 ? plural(runnables.length, "scenario") : (runnables[0]?.scenario.test_id ?? "");
  const outcomeOf = (found: Exploration) => ({
    ...found,
    remarks: remarksOn(found, createColors(false)),
    failed: exploredNothing(found),
  });
  return withReport({ command: "explore", about, outcomeOf }, store, settings, (watched) =>
    exploreAndKeep(agent, runnables, store, watched),
  );
}

export function shrinkTrace(
  agent: NamedAgent,
  trace: TraceDocument,
  store: Store,
  settings: ShrinkSettings,
): Promise<Shrinking> {
  const outcomeOf = ({ finding }: Shrinking) => ({ findings: finding.forecast ? [] : [finding] });
  return withReport({ command: "shrink", about: trace.trace_id, outcomeOf }, store, settings, (watched) =>
    shrinkAndKeep(agent, trace, store, watched),
  );
}

async function exploreAndKeep(
  agent: NamedAgent,
  runnables: LoadedScenario[],
  store: Store,
  settings: SearchSettings,
): Promise<Exploration> {
  const { check, checks = [], seed, out } = settings;
  const ids = [...CHECKS, ...checks].map(({ id }) => id);
  if (check !== undefined && !ids.includes(check))
    throw new UserError(safe(`--check: there is no check "${check}". ${suggestion(check, ids)}`));

  const scenarios = runnables.map(({ scenario }) => scenario);
  const { tasks, ...explored } = await withAttempts(
    { agent, runnables, seed },
    store,
    settings,
    async (run, search) => ({
      search_id: search.search_id,
      scenario: scenarios.map(({ test_id }) => test_id).join(", "),
      ...(await explore(scenarios, search.seed, { ...settings, budget: search.budget }, run)),
    }),
  );
  const findings: SearchFinding[] = [];
  for (const { scenario, found_at, also, ...found } of explored.findings) {
    const { dataFiles } = runnables.find((each) => each.scenario.test_id === scenario) ?? {};
    const task = tasks.get(scenario) as Scenario;
    const keeping = { agent, store, out, task, dataFiles, origin: `explore in ${scenario}` };
    // A file's repeat must be enough for each finding that it tests.
    const isTwin = (other: SearchFinding): boolean =>
      other.scenario === scenario &&
      planKey(other) === planKey(found.plan) &&
      repeatFor(other.reproduced) >= repeatFor(found.reproduced);
    const twin = found.symptom === HANG ? undefined : findings.find(isTwin);
    findings.push({ ...(await keepFinding(found, keeping, twin?.scenario_file)), scenario, found_at, also });
  }
  return { ...explored, findings };
}

async function shrinkAndKeep(
  agent: NamedAgent,
  trace: TraceDocument,
  store: Store,
  settings: ShrinkSettings,
): Promise<Shrinking> {
  const local = localToolset(trace.setup, settings.contracts);
  const current = new Map((settings.contracts && local?.contracts)?.map((contract) => [contract.tool_name, contract]));
  const contracts = trace.setup.contracts.map((contract) => current.get(contract.tool_name) ?? contract);
  const recorded = evidenceOf({ ...trace, setup: { ...trace.setup, contracts } }, settings.input);
  // A trace that no run made may hold real people. They go first, so that what is confirmed is what is written.
  const evidence = isAttempt(trace) ? recorded : withoutPeople(recorded, settings.warn);
  const { scenario, turns: recordedTurns } = evidence;
  const toRun = contractsToRun(evidence.trace, local?.contracts, settings.warn);
  const runnable = { scenario, recordedTurns, contracts: withFunctionsMocked(toRun, evidence.trace) };
  const wasLate = trace.calls.some((call) => cameLate(call, recorded.turns));
  const own = { ...settings, settleMs: settings.settleMs ?? (wasLate ? DEFAULT_SETTLE_MS : undefined) };

  const request = { agent, runnables: [runnable], subject: trace.trace_id, seed: trace.seed };
  const shrunk = await withAttempts(request, store, own, async (run, { search_id, budget }, grade) => {
    const read =
      recordedTurns.length > 0 ? examined(evidence, await grade(evidence, { signal: settings.signal })) : evidence;
    return { search_id, ...(await shrink(targetIn(read, settings), { ...settings, budget }, run)) };
  });
  const { task, from, search_id, model_requests, forecast, ...found } = shrunk;
  const origin = `shrink in trace ${trace.trace_id}`;
  const keeping = { agent, store, out: settings.out, task, dataFiles: local?.dataFiles, origin, contracts: toRun };
  const kept = await keepFinding(found, keeping);
  return { finding: { ...kept, search_id, model_requests, forecast }, from };
}
