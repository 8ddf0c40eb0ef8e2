import { type Command, InvalidArgumentError } from "commander";
import { type LoadedScenario, loadScenarios } from "../config/scenarios.js";
import type { SetupFiles } from "../config/setup.js";
import { writes } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import { suggestion } from "../core/nearest.js";
import { SETS } from "../grading/scenario/scenario.js";
import { safe } from "../report/terminal.js";
import { randomHex } from "../runner/ids.js";
import { setupFor } from "../runner/opening.js";
import { MAX_ATTEMPTS, planRun } from "../runner/plan.js";
import { addAgentOptions, chooseAgent } from "./agent-options.js";
import { withStore } from "./lookup.js";
import { integerFrom, repeated, setting } from "./options.js";
import { addReportOptions, type ReportOptions, reportRun } from "./reports.js";
import { type RunningOptions, runJob } from "./running.js";
import { addHostOptions, addSetupOptions } from "./sandbox-options.js";

interface RunOptions extends RunningOptions, SetupFiles, ReportOptions {
  set?: string[];
  tag?: string[];
  repeat: number;
}

const MAX_CONCURRENCY = 1000;
const SEED_DIGITS = 8;

export function define(command: Command): void {
  command
    .description("run scenarios against an agent, and grade it")
    .argument("<path...>", "scenario files or folders");
  addAgentOptions(command)
    .option("--set <name>", `${SETS.join(", ")}; repeatable (default: all but holdout)`, setName)
    .option("--tag <tag>", "only scenarios with this tag; repeatable", repeated)
    .option("--repeat <times>", "attempts of each scenario", integerFrom(1, MAX_ATTEMPTS), 1)
    .addOption(setting("--seed <seed>", "the same seed gives the same faults (default: a new one)"))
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
  const scenarios = select(loadScenarios(paths, { ...options, remote: options.sandbox !== undefined }), options);
  const seed = options.seed ?? randomHex(SEED_DIGITS);
  const job = {
    chosen,
    seed,
    tasks: planRun(scenarios, seed, options.repeat),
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

function select(all: LoadedScenario[], { set: sets, tag: tags }: RunOptions): LoadedScenario[] {
  const known = [...new Set(all.flatMap(({ scenario }) => scenario.tags))];
  const unknown = tags?.find((tag) => !known.includes(tag));
  if (unknown !== undefined)
    throw new UserError(
      safe(`no scenario has the tag "${unknown}". ${known.length > 0 ? suggestion(unknown, known) : "None has tags"}`),
    );
  const chosen = all.filter(
    ({ scenario }) =>
      (sets?.includes(scenario.set) ?? scenario.set !== "holdout") &&
      (tags?.some((tag) => scenario.tags.includes(tag)) ?? true),
  );
  if (chosen.length > 0) return chosen;
  const present = [...new Set(all.map(({ scenario }) => scenario.set))].join(", ");
  throw new UserError(
    `no scenario is left to run. Their sets are: ${present}. Check --set and --tag; holdout runs only with --set holdout`,
  );
}
