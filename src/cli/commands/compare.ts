import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { findRun, withStore, withWritableStore } from "../../app/lookup.js";
import { executeRuns, requestFor } from "../../app/run.js";
import { selectScenarios } from "../../app/selection.js";
import { sourcesOf } from "../../app/sources.js";
import { loadScenarios } from "../../config/scenarios.js";
import type { SetupFiles } from "../../config/setup.js";
import { UserError } from "../../core/errors.js";
import type { ArchivedRun } from "../../evidence/archive.js";
import { comparisonLines } from "../../report/comparison.js";
import { newSeed } from "../../runner/ids.js";
import { compareRuns } from "../../statistics/comparison/compare.js";
import type { Store } from "../../store/store.js";
import { addAgentOptions, chooseAgent, type RunningFlags } from "../options/agent.js";
import { settingsFrom } from "../options/grading.js";
import { addPlanOptions, type PlanOptions } from "../options/plan.js";
import { addHostOptions, addSetupOptions } from "../options/sandbox.js";
import { dbOption, jsonOption, repeated } from "../options/setting.js";
import { EXIT, type Io, type Printing, print } from "../output/print.js";
import { runProgress, withProgress } from "../output/progress.js";

interface CompareOptions extends RunningFlags, SetupFiles, PlanOptions, Printing {
  baselineAgent?: string;
  baselineAgentCmd?: string;
  baselineAgentHeader?: string[];
  db: string;
}

export function define(command: Command, io: Io): void {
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
        ? compareStored(io, given, options, command)
        : compareAgents(io, given, options),
    );
}

async function compareStored(io: Io, ids: string[], options: CompareOptions, command: Command): Promise<void> {
  const idle = command.options.find(
    (option) =>
      command.getOptionValueSource(option.attributeName()) === "cli" && !["db", "json"].includes(option.name()),
  );
  if (idle) throw new UserError(`${idle.long} is for running two agents. Name the other with --baseline-agent`);
  if (ids.length !== 2 || ids.some((id) => /[/\\]/.test(id) && existsSync(id)))
    throw new UserError("give two runs, the baseline first, or scenarios with --baseline-agent and --agent");
  await withStore(options.db, async (store) =>
    report(io, await Promise.all(ids.map((id) => findRun(store, id))), store, options),
  );
}

async function compareAgents(io: Io, paths: string[], options: CompareOptions): Promise<void> {
  const { baselineAgent: agent, baselineAgentCmd: agentCmd, baselineAgentHeader: agentHeader } = options;
  const baseline = await chooseAgent({ ...options, agent, agentCmd, agentHeader }).catch((error) => {
    throw error instanceof UserError ? new UserError(error.message.replaceAll("--agent", "--baseline-agent")) : error;
  });
  const agents = [baseline, await chooseAgent(options)];
  const settings = await settingsFrom(options, io);
  const loaded = loadScenarios(paths, { ...settings, remote: options.sandbox !== undefined });
  const scenarios = selectScenarios(loaded, options);
  const seed = options.seed ?? newSeed();
  const requests = agents.map((one) => requestFor(one, scenarios, seed, options.repeat));
  await withWritableStore(options.db, async (store) => {
    const progress = runProgress(io, requests.flatMap(({ tasks }) => tasks).length);
    const runs = await withProgress(io, progress, settings, (watched) => executeRuns(requests, store, watched));
    await report(io, runs, store, options);
  });
}

async function report(io: Io, runs: ArchivedRun[], store: Store, options: CompareOptions): Promise<void> {
  const [baseline, candidate] = runs as [ArchivedRun, ArchivedRun];
  const comparison = compareRuns(await store.runs.withConditions(baseline), await store.runs.withConditions(candidate));
  const { regressed, undecided } = comparison.counts;
  io.exitCode = regressed > 0 ? EXIT.failed : undecided > 0 ? EXIT.noVerdict : EXIT.good;
  const { replayOf } = sourcesOf(candidate, store);
  const commands = new Map(candidate.attempts.map((attempt) => [attempt.trace_id, replayOf(attempt)]));
  print(io, options, comparison, (colors) => comparisonLines(comparison, (id) => commands.get(id), colors));
}
