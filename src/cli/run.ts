import { type Command, InvalidArgumentError } from "commander";
import { loadScenarios } from "../config/scenarios.js";
import type { SetupFiles } from "../config/setup.js";
import { writes } from "../core/contract/schema.js";
import { suggestion } from "../core/nearest.js";
import { SETS } from "../grading/scenario/scenario.js";
import { newSeed } from "../runner/ids.js";
import { setupFor } from "../runner/opening.js";
import { MAX_ATTEMPTS, MAX_CONCURRENCY } from "../runner/plan.js";
import { addAgentOptions, chooseAgent } from "./agent-options.js";
import { withStore } from "./lookup.js";
import { integerFrom, repeated, setting } from "./options.js";
import { addReportOptions, type ReportOptions, reportRun } from "./reports.js";
import { type RunningOptions, runJob } from "./running.js";
import { addHostOptions, addSetupOptions } from "./sandbox-options.js";
import { type Selection, selectScenarios } from "./selection.js";
import { planShare, type ShardOptions, shardOption } from "./shard-option.js";

interface RunOptions extends RunningOptions, SetupFiles, ReportOptions, Selection, ShardOptions {}

export function define(command: Command): void {
  command
    .description("run scenarios against an agent, and grade it")
    .argument("<path...>", "scenario files or folders");
  addAgentOptions(command)
    .option("--set <name>", `${SETS.join(", ")}; repeatable (default: all but holdout)`, setName)
    .option("--tag <tag>", "only scenarios with this tag; repeatable", repeated)
    .option("--repeat <times>", "attempts of each scenario", integerFrom(1, MAX_ATTEMPTS), 1)
    .addOption(setting("--seed <seed>", "the same seed gives the same faults (default: a new one)"))
    .addOption(shardOption())
    .option("--concurrency <number>", "attempts at a time", integerFrom(1, MAX_CONCURRENCY), 1);
  addReportOptions(addHostOptions(addSetupOptions(command), { port: 0, controlPort: 0 })).action(run);
}

function setName(text: string, earlier: string[] = []): string[] {
  const name = SETS.find((set) => set === text.toLowerCase());
  if (!name) throw new InvalidArgumentError(suggestion(text, SETS));
  return repeated(name, earlier);
}

async function run(paths: string[], options: RunOptions): Promise<void> {
  const chosen = await chooseAgent(options);
  const scenarios = selectScenarios(
    loadScenarios(paths, { ...options, remote: options.sandbox !== undefined }),
    options,
  );
  const seed = options.seed ?? newSeed();
  const job = {
    chosen,
    seed,
    ...planShare(scenarios, seed, options),
    setup: setupFor(scenarios),
    local: true,
  };
  if (scenarios.every(({ contracts }) => contracts && !contracts.some(writes)))
    console.error(
      'warning: no tool writes, so a duplicate or missing effect cannot be seen. Give those that do "writes: true" or effects',
    );
  await withStore(options.db, async (store) => reportRun(await runJob(job, store, options), store, options), {
    create: true,
  });
}
