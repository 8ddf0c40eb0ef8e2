import pc from "picocolors";
import * as z from "zod";
import { customChecks } from "../app/custom-checks.js";
import { withWritableStore } from "../app/lookup.js";
import { READERS } from "../app/reader.js";
import { executeRun, requestFor } from "../app/run.js";
import { selectScenarios } from "../app/selection.js";
import { sourcesOf } from "../app/sources.js";
import { checkValue } from "../config/inline.js";
import { loadScenarios } from "../config/scenarios.js";
import { callable, choice, count, exactly, oneOrMore } from "../core/fields.js";
import { MAX_WAIT_MS } from "../core/limits.js";
import type { ArchivedRun } from "../evidence/archive.js";
import { runLines } from "../report/run.js";
import { functionAgent } from "../runner/agents/function.js";
import type { Agent } from "../runner/agents/protocol.js";
import { MAX_TIMEOUT_S } from "../runner/deadline.js";
import { newSeed } from "../runner/ids.js";
import { MAX_CONCURRENCY } from "../runner/plan.js";
import { SETS } from "../scenario/scenario.js";
import type { Store } from "../store/store.js";
import { pathOrValue, SETUP_OPTIONS } from "./options.js";
import type { RunOptions, RunResult } from "./types.js";

const modelTimeout = z
  .number()
  .positive()
  .max(MAX_WAIT_MS / 1000)
  .optional();

const optionsSchema = exactly({
  ...SETUP_OPTIONS,
  scenarios: oneOrMore(pathOrValue),
  agent: callable<Agent>(),
  checks: z.unknown().optional(),
  judgeUrl: z.string().optional(),
  judgeModel: z.string().optional(),
  judgeTimeoutS: modelTimeout,
  reader: choice("reader", READERS).optional(),
  readerModel: z.string().optional(),
  execImage: z.string().optional(),
  allowHostExec: z.boolean().optional(),
  set: oneOrMore(choice("set", SETS)).optional(),
  tag: oneOrMore(z.string()).optional(),
  repeat: count.default(1),
  concurrency: count.max(MAX_CONCURRENCY).default(1),
  userUrl: z.string().optional(),
  userModel: z.string().optional(),
  userTimeoutS: modelTimeout,
  timeoutS: z.number().positive().max(MAX_TIMEOUT_S).optional(),
  settleMs: z.int().min(0).max(MAX_WAIT_MS).optional(),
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
  const given = checkValue("runScenarios", optionsSchema, options);
  const settings = { ...given, checks: customChecks("runScenarios", given.checks ?? [], ["checks"]) };
  const scenarios = selectScenarios(loadScenarios(given.scenarios, settings), given);
  const agent = { driver: functionAgent(given.agent), label: "a function", replay_flags: null };
  const request = requestFor(agent, scenarios, given.seed ?? newSeed(), given.repeat);
  return withWritableStore(given.db, async (store) => resultOf(await executeRun(request, store, settings), store));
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
