import { existsSync } from "node:fs";
import { isFolder } from "../config/files.js";
import type { LoadedScenario } from "../config/scenarios.js";
import { UserError } from "../core/errors.js";
import type { TraceDocument } from "../core/trace.js";
import { cameLate } from "../evidence/facts/conversation.js";
import { type AttemptContext, runAttempt } from "../runner/attempt.js";
import { randomHex } from "../runner/ids.js";
import { DEFAULT_SETTLE_MS } from "../runner/late-calls.js";
import { MisroutedCalls } from "../runner/misrouted.js";
import { contractsOf, setupFor } from "../runner/opening.js";
import type { Runnable } from "../runner/plan.js";
import { isAttempt } from "../runner/recording.js";
import type { Observer } from "../sandbox/sandbox.js";
import type { Exploration, SearchFinding } from "../search/documents.js";
import { explore } from "../search/explore.js";
import { planKey } from "../search/plan.js";
import { shrink, targetIn } from "../search/shrink.js";
import { HANG, Halt, type RunAttempt } from "../search/trials.js";
import type { Store } from "../store/store.js";
import { keepFinding } from "./keep-finding.js";
import { contractsToRun, localToolset } from "./local-code.js";
import { withWritableStore } from "./lookup.js";
import { type NamedAgent, type RunSettings, withSandbox } from "./run.js";
import { evidenceOf, withoutPeople } from "./trace-scenario.js";

export interface SearchSettings extends RunSettings {
  budget: number;
  /** The folder for regression scenarios. */
  out: string;
}

export interface ShrinkSettings extends SearchSettings {
  /** What the user asked, for a trace that no run made. */
  input?: string;
  /** The id of the check whose failure is kept. */
  check?: string;
  /** Files whose contracts take the place of the recorded contracts of their names. */
  contracts?: string[];
  warn?(line: string): void;
}

export async function exploreScenario(
  agent: NamedAgent,
  runnable: LoadedScenario,
  seed: string,
  store: Store,
  settings: SearchSettings,
): Promise<Exploration> {
  const { scenario, dataFiles } = runnable;
  const { task, ...explored } = await withAttempts(agent, runnable, settings, (run) =>
    explore(scenario, seed, settings, run),
  );
  const keeping = { agent, store, out: settings.out, task, dataFiles, origin: `explore in ${scenario.test_id}` };
  const findings: SearchFinding[] = [];
  for (const { found_at, also, ...found } of explored.findings) {
    const twin = found.symptom === HANG ? undefined : findings.find((other) => planKey(other) === planKey(found.plan));
    findings.push({ ...(await keepFinding(found, keeping, twin?.scenario_file)), found_at, also });
  }
  return { ...explored, findings };
}

/** `from` is how many disturbances the trace had. */
export async function shrinkTrace(
  agent: NamedAgent,
  trace: TraceDocument,
  store: Store,
  settings: ShrinkSettings,
): Promise<{ finding: SearchFinding; from: number }> {
  const local = localToolset(trace.setup, settings.contracts);
  const current = new Map((settings.contracts && local?.contracts)?.map((contract) => [contract.tool_name, contract]));
  const contracts = trace.setup.contracts.map((contract) => current.get(contract.tool_name) ?? contract);
  const recorded = evidenceOf({ ...trace, setup: { ...trace.setup, contracts } }, settings.input);
  // A trace that no run made may hold real people. They go first, so that what is confirmed is what is written.
  const target = targetIn(isAttempt(trace) ? recorded : withoutPeople(recorded, settings.warn), settings);
  const { scenario, turns: recordedTurns } = target.evidence;
  const runnable = {
    scenario,
    recordedTurns,
    contracts: contractsToRun(target.evidence.trace, local?.contracts, settings.warn),
  };
  const wasLate = trace.calls.some((call) => cameLate(call, recorded.turns));
  const settleMs = settings.settleMs ?? (wasLate ? DEFAULT_SETTLE_MS : undefined);
  const { task, from, ...found } = await withAttempts(agent, runnable, { ...settings, settleMs }, (run) =>
    shrink(target, settings, run),
  );
  const keeping = {
    agent,
    store,
    out: settings.out,
    task,
    dataFiles: local?.dataFiles,
    origin: `shrink in trace ${trace.trace_id}`,
  };
  return { finding: await keepFinding(found, keeping), from };
}

/** The attempts go to a store in memory: hundreds of failures provoked on purpose would drown the user's own. */
function withAttempts<T>(
  agent: NamedAgent,
  runnable: Runnable,
  settings: SearchSettings,
  search: (run: RunAttempt) => Promise<T>,
): Promise<T> {
  const { out, signal, observer } = settings;
  if (existsSync(out) && !isFolder(out)) throw new UserError(`${out}: --out takes a folder, and this is a file`);
  // An agent that was cut off goes on calling its closed trace.
  const notice: Observer["notice"] = (message, refusal) =>
    refusal !== "trace_closed" && settings.notice?.(message, refusal);
  // The search puts its time limit into the scenario, where to exceed it is a failure.
  const own = { ...settings, notice, noAdvice: true, timeoutS: undefined };
  const work = (context: AttemptContext): Promise<T> => {
    const misrouted = new MisroutedCalls(context.control);
    return search(async (scenario, seed) => {
      const planned = { attempt_id: randomHex(), scenario: scenario.test_id, repeat: 1, seed };
      const task = { ...runnable, planned, scenario, input: scenario.user_input, interrupt: scenario.interrupt };
      if (!signal?.aborted) observer?.started?.(task);
      const attempt = !signal?.aborted && (await runAttempt(task, context, { misrouted }));
      if (!attempt || signal?.aborted) throw new Halt("the search was stopped");
      return attempt;
    });
  };
  const request = { agent, setup: setupFor([runnable]), local: contractsOf([runnable]) };
  return withWritableStore(":memory:", (store) => withSandbox(request, store, own, work));
}
