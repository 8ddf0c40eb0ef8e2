import type { Command } from "commander";
import { loadScenarios } from "../../config/scenarios.js";
import type { SetupFiles } from "../../config/setup.js";
import { writes } from "../../core/contract/schema.js";
import { newSeed } from "../../runner/ids.js";
import { setupFor } from "../../runner/opening.js";
import { findRun, withStore } from "../../wiring/lookup.js";
import { type Selection, selectScenarios } from "../../wiring/selection.js";
import { holdToBaseline } from "../jobs/baseline.js";
import { type GateOptions, gatedScenarios } from "../jobs/issue-gate.js";
import { type RunningOptions, runJob } from "../jobs/running.js";
import { planShare, type ShardOptions, shardOption } from "../jobs/shard.js";
import { addAgentOptions, chooseAgent } from "../options/agent.js";
import { addGitHubOptions } from "../options/github.js";
import { addPlanOptions } from "../options/plan.js";
import { addHostOptions, addSetupOptions } from "../options/sandbox.js";
import { integerFrom } from "../options/setting.js";
import { addReportOptions, type ReportOptions, reportRun } from "../output/reports.js";

interface RunOptions extends RunningOptions, SetupFiles, ReportOptions, Selection, ShardOptions, GateOptions {}

export function define(command: Command): void {
  command
    .description("run scenarios against an agent, and grade it")
    .argument("<path...>", "scenario files or folders");
  addPlanOptions(addAgentOptions(command))
    .addOption(shardOption())
    .option("--baseline <run>", "fail an attempt that costs over 20% more than in that run, whose seed is the default")
    .option("--issue <number>", "only the scenarios tied to this issue", integerFrom(1));
  addGitHubOptions(command, "where --issue is looked up");
  addReportOptions(addHostOptions(addSetupOptions(command), { port: 0, controlPort: 0 })).action(run);
}

async function run(paths: string[], options: RunOptions): Promise<void> {
  const chosen = await chooseAgent(options);
  const loaded = loadScenarios(paths, { ...options, remote: options.sandbox !== undefined });
  const scenarios = selectScenarios(await gatedScenarios(loaded, options), options);
  const { baseline: id, db } = options;
  const baseline =
    id === undefined
      ? undefined
      : await withStore(db, async (store) => store.runs.withConditions(await findRun(store, id)));
  const seed = options.seed ?? baseline?.run.seed ?? newSeed();
  const job = {
    chosen,
    seed,
    ...planShare(scenarios, seed, options),
    setup: setupFor(scenarios),
    local: true,
  };
  if (baseline) holdToBaseline(job.tasks, baseline);
  if (scenarios.every(({ contracts }) => contracts && !contracts.some(writes)))
    console.error(
      'warning: no tool writes, so a duplicate or missing effect cannot be seen. Give those that do "writes: true" or effects',
    );
  await withStore(options.db, async (store) => reportRun(await runJob(job, store, options), store, options), {
    create: true,
  });
}
