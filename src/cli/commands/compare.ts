import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { loadScenarios } from "../../config/scenarios.js";
import type { SetupFiles } from "../../config/setup.js";
import { UserError } from "../../core/errors.js";
import type { ArchivedRun } from "../../grading/archive.js";
import { compareRuns } from "../../grading/comparison/compare.js";
import { comparisonLines } from "../../report/comparison.js";
import { colorsFor } from "../../report/terminal.js";
import { newSeed } from "../../runner/ids.js";
import { setupFor } from "../../runner/opening.js";
import { planRun } from "../../runner/plan.js";
import type { Store } from "../../store/store.js";
import { findRun, withStore } from "../../wiring/lookup.js";
import { selectScenarios } from "../../wiring/selection.js";
import { sourcesOf } from "../../wiring/sources.js";
import { type RunningOptions, runJobs } from "../jobs/running.js";
import { addAgentOptions, chooseAgent } from "../options/agent.js";
import { addPlanOptions, type PlanOptions } from "../options/plan.js";
import { addHostOptions, addSetupOptions } from "../options/sandbox.js";
import { dbOption, jsonOption, repeated } from "../options/setting.js";
import { EXIT, print } from "../output/print.js";

interface CompareOptions extends RunningOptions, SetupFiles, PlanOptions {
  baselineAgent?: string;
  baselineAgentCmd?: string;
  baselineAgentHeader?: string[];
  db: string;
  json?: boolean;
}

export function define(command: Command): void {
  const baselineCmd = new Option("--baseline-agent-cmd <command>", "the same, as a command");
  command
    .description("compare two stored runs, or run two agents on the same seeds and compare them")
    .argument("<run|path...>", "the baseline run and the candidate run; with two agents, scenario files or folders")
    .option("--baseline-agent <url>", "the agent to compare --agent with")
    .addOption(baselineCmd.conflicts(["baselineAgent", "baselineAgentHeader"]))
    .option("--baseline-agent-header <header>", "as --agent-header, which the baseline never gets", repeated);
  addHostOptions(addSetupOptions(addPlanOptions(addAgentOptions(command))), { port: 0, controlPort: 0 })
    .addOption(dbOption())
    .addOption(jsonOption())
    .action((given: string[], options: CompareOptions) =>
      (options.baselineAgent ?? options.baselineAgentCmd) === undefined
        ? compareStored(given, options, command)
        : compareAgents(given, options),
    );
}

async function compareStored(ids: string[], options: CompareOptions, command: Command): Promise<void> {
  const idle = command.options.find(
    (option) =>
      command.getOptionValueSource(option.attributeName()) === "cli" && !["db", "json"].includes(option.name()),
  );
  if (idle) throw new UserError(`${idle.long} is for running two agents. Name the other with --baseline-agent`);
  if (ids.length !== 2 || ids.some((id) => /[/\\]/.test(id) && existsSync(id)))
    throw new UserError("give two runs, the baseline first, or scenarios with --baseline-agent and --agent");
  await withStore(options.db, async (store) =>
    report(await Promise.all(ids.map((id) => findRun(store, id))), store, options),
  );
}

async function compareAgents(paths: string[], options: CompareOptions): Promise<void> {
  const { baselineAgent: agent, baselineAgentCmd: agentCmd, baselineAgentHeader: agentHeader } = options;
  const baseline = await chooseAgent({ agent, agentCmd, agentHeader }).catch((error) => {
    throw error instanceof UserError ? new UserError(error.message.replaceAll("--agent", "--baseline-agent")) : error;
  });
  const agents = [baseline, await chooseAgent(options)];
  const loaded = loadScenarios(paths, { ...options, remote: options.sandbox !== undefined });
  const scenarios = selectScenarios(loaded, options);
  const shared = { seed: options.seed ?? newSeed(), setup: setupFor(scenarios), local: true };
  const jobs = agents.map((chosen) => ({ ...shared, chosen, tasks: planRun(scenarios, shared.seed, options.repeat) }));
  await withStore(options.db, async (store) => report(await runJobs(jobs, store, options), store, options), {
    create: true,
  });
}

async function report(runs: ArchivedRun[], store: Store, options: CompareOptions): Promise<void> {
  const [baseline, candidate] = runs as [ArchivedRun, ArchivedRun];
  const comparison = compareRuns(await store.runs.withConditions(baseline), await store.runs.withConditions(candidate));
  const { regressed, undecided } = comparison.counts;
  process.exitCode = regressed > 0 ? EXIT.failed : undecided > 0 ? EXIT.notJudged : EXIT.good;
  const { replayOf } = sourcesOf(candidate, store);
  const commands = new Map(candidate.attempts.map((attempt) => [attempt.trace_id, replayOf(attempt)]));
  print(options, comparison, () => comparisonLines(comparison, (id) => commands.get(id), colorsFor(process.stdout)));
}
