import pc from "picocolors";
import * as z from "zod";
import { loadScenarios } from "../config/scenarios.js";
import { choice, count, exactly, oneOrMore } from "../core/fields.js";
import type { ArchivedRun } from "../grading/archive.js";
import { SETS } from "../grading/scenario/scenario.js";
import { runLines } from "../report/run.js";
import { functionAgent } from "../runner/agents/function.js";
import { ControlClient } from "../runner/control.js";
import { MAX_TIMEOUT_S } from "../runner/deadline.js";
import { newSeed } from "../runner/ids.js";
import { setupFor } from "../runner/opening.js";
import { MAX_CONCURRENCY, planRun } from "../runner/plan.js";
import { runPlan } from "../runner/run.js";
import type { Store } from "../store/store.js";
import { hostSandbox } from "../wiring/host.js";
import { withStore } from "../wiring/lookup.js";
import { SandboxLog } from "../wiring/sandbox-log.js";
import { selectScenarios } from "../wiring/selection.js";
import { sourcesOf } from "../wiring/sources.js";
import { checksSchema, gradingCheck } from "./checks.js";
import { callable, checked, SETUP_OPTIONS } from "./options.js";
import type { Agent, RunOptions, RunResult } from "./types.js";

const optionsSchema = exactly({
  ...SETUP_OPTIONS,
  scenarios: oneOrMore(z.string()),
  agent: callable<Agent>(),
  checks: checksSchema.optional(),
  set: oneOrMore(choice("set", SETS)).optional(),
  tag: oneOrMore(z.string()).optional(),
  repeat: count.default(1),
  concurrency: count.max(MAX_CONCURRENCY).default(1),
  timeoutS: z.number().positive().max(MAX_TIMEOUT_S).optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/**
 * Runs scenarios against an agent in this process, and grades it. A failed attempt is in the result, and never thrown.
 *
 * @example
 * const { passed, report } = await runScenarios({ scenarios: "scenarios", agent });
 * assert(passed, report);
 */
export async function runScenarios(options: RunOptions): Promise<RunResult> {
  const given = checked("runScenarios", optionsSchema, options);
  const { agent, seed = newSeed(), concurrency, timeoutS, signal, port, timeScale } = given;
  const checks = (options.checks ?? []).map(gradingCheck);
  const scenarios = selectScenarios(loadScenarios(given.scenarios, { ...given, checks }), given);
  const tasks = planRun(scenarios, seed, given.repeat);
  const plan = { tasks, seed, concurrency, agent: "a function", replay_flags: null };

  const run = async (store: Store): Promise<RunResult> => {
    const log = new SandboxLog(() => {});
    const stage = { store, setup: setupFor(scenarios), local: true, observer: log };
    const hosted = await hostSandbox(stage, { port, timeScale });
    const control = new ControlClient(hosted.controlUrl, process.env.TOOLQUAKE_TOKEN);
    const bind = concurrency === 1 ? "*" : undefined;
    const refusalSince = (epochMs: number): string | undefined => log.refusalSince(epochMs);
    const rig = { agent: functionAgent(agent), control, bind, timeoutS, refusalSince, checks, signal };
    return resultOf(await runPlan(plan, rig, store).finally(hosted.stop), store);
  };
  return withStore(given.db, run, { create: true });
}

async function resultOf(run: ArchivedRun, store: Store): Promise<RunResult> {
  const sources = sourcesOf(run, store);
  const traces = await Promise.all(run.attempts.map((attempt) => sources.traceOf(attempt)));
  const lines = await runLines(run, sources, pc.createColors(false));
  return {
    passed: run.counts.PASS === run.planned,
    report: lines.join("\n"),
    run,
    traces: traces.filter((trace) => trace !== undefined),
  };
}
