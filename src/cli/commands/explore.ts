import type { Command } from "commander";
import { withWritableStore } from "../../app/lookup.js";
import { exploreScenario } from "../../app/search.js";
import { dbFlag } from "../../app/sources.js";
import { type LoadedScenario, loadScenarios } from "../../config/scenarios.js";
import type { SetupFiles } from "../../config/setup.js";
import { UserError } from "../../core/errors.js";
import { suggestion } from "../../core/nearest.js";
import { explorationLines } from "../../report/exploration.js";
import { safe } from "../../report/terminal.js";
import { newSeed } from "../../runner/ids.js";
import type { Exploration } from "../../search/documents.js";
import { chooseAgent } from "../options/agent.js";
import { settingsFrom } from "../options/grading.js";
import { addSetupOptions } from "../options/sandbox.js";
import { addSearchOptions, type SearchFlags } from "../options/search.js";
import { setting } from "../options/setting.js";
import { EXIT, type Io, print } from "../output/print.js";
import { searchProgress, withProgress } from "../output/progress.js";

type ExploreOptions = SearchFlags & SetupFiles & { testId?: string };

const DEFAULT_BUDGET = 300;

export function define(command: Command, io: Io): void {
  command
    .description("search for the faults that break an agent, and keep each as a regression scenario")
    .argument("<scenario>", "a scenario file; its own faults are left out")
    .option("--test-id <id>", "which scenario, where the file or folder holds several")
    .addOption(setting("--seed <seed>", "the seed of the mock data (default: a new one)"));
  addSetupOptions(addSearchOptions(command, DEFAULT_BUDGET)).action((path, options) => run(io, path, options));
}

async function run(io: Io, path: string, options: ExploreOptions): Promise<void> {
  const [agent, settings] = [await chooseAgent(options), await settingsFrom(options, io)];
  const loaded = loadScenarios([path], { ...settings, remote: options.sandbox !== undefined });
  const runnable = theOne(loaded, path, options.testId);
  await withWritableStore(options.db, async (store) => {
    const exploration = await withProgress(io, searchProgress(io, options.budget), settings, (watched) =>
      exploreScenario(agent, runnable, options.seed ?? newSeed(), store, watched),
    );
    const flags = { agent: agent.replay_flags, db: dbFlag(store) };
    io.exitCode = exitCodeOf(exploration);
    print(io, options, exploration, (colors) => explorationLines(exploration, flags, colors));
  });
}

function theOne(loaded: LoadedScenario[], path: string, testId?: string): LoadedScenario {
  const [only, another] = loaded.filter(({ scenario }) => (testId ?? scenario.test_id) === scenario.test_id);
  if (only && !another) return only;
  const ids = loaded.map(({ scenario }) => scenario.test_id);
  const problem = only
    ? `${path} holds ${ids.length} scenarios. Choose one with --test-id`
    : `${path} has no scenario "${testId}"`;
  throw new UserError(safe(`${problem}. ${suggestion(testId ?? "", ids)}`));
}

function exitCodeOf({ control, findings, judged }: Exploration): number {
  if (control.status === "FAIL" || findings.length > 0) return EXIT.failed;
  return control.status === "PASS" && judged ? EXIT.good : EXIT.noVerdict;
}
