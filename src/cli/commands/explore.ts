import type { Command } from "commander";
import { type LoadedScenario, loadScenarios } from "../../config/scenarios.js";
import type { SetupFiles } from "../../config/setup.js";
import { UserError } from "../../core/errors.js";
import { suggestion } from "../../core/nearest.js";
import { explorationLines } from "../../report/exploration.js";
import { colorsFor, safe } from "../../report/terminal.js";
import { randomHex } from "../../runner/ids.js";
import type { Exploration, Finding } from "../../search/documents.js";
import { explore } from "../../search/explore.js";
import { HANG } from "../../search/lab.js";
import { planKey } from "../../search/plan.js";
import type { Store } from "../../store/store.js";
import { withStore } from "../../wiring/lookup.js";
import { dbFlag } from "../../wiring/sources.js";
import { keepFinding } from "../jobs/keep-finding.js";
import { agentFacts } from "../jobs/running.js";
import { addSearchOptions, type SearchOptions, withAttempts } from "../jobs/searching.js";
import { chooseAgent } from "../options/agent.js";
import { addSetupOptions } from "../options/sandbox.js";
import { setting } from "../options/setting.js";
import { EXIT, print } from "../output/print.js";

type ExploreOptions = SearchOptions & SetupFiles & { testId?: string };

const DEFAULT_BUDGET = 300;
const SEED_DIGITS = 8;

export function define(command: Command): void {
  command
    .description("search for the faults that break an agent, and keep each as a regression scenario")
    .argument("<scenario>", "a scenario file; its own faults are left out")
    .option("--test-id <id>", "which scenario, where the file or folder holds several")
    .addOption(setting("--seed <seed>", "the seed of the mock data (default: a new one)"));
  addSetupOptions(addSearchOptions(command, DEFAULT_BUDGET)).action(run);
}

async function run(path: string, options: ExploreOptions): Promise<void> {
  const chosen = await chooseAgent(options);
  const loaded = loadScenarios([path], { ...options, remote: options.sandbox !== undefined });
  const { scenario, contracts } = theOne(loaded, path, options.testId);
  const seed = options.seed ?? randomHex(SEED_DIGITS);

  const work = async (store: Store): Promise<void> => {
    const { task, ...explored } = await withAttempts({ chosen, scenario, contracts }, options, (runAttempt) =>
      explore(scenario, seed, options, runAttempt),
    );
    const keeping = { chosen, store, options, task, origin: `explore in ${scenario.test_id}` };
    const findings: Finding[] = [];
    for (const { found_at, also, ...found } of explored.findings) {
      const twin =
        found.symptom === HANG ? undefined : findings.find((other) => planKey(other) === planKey(found.plan));
      findings.push({ ...(await keepFinding(found, keeping, twin?.scenario_file)), found_at, also });
    }
    const exploration = { ...explored, findings };
    const flags = { agent: agentFacts(chosen, options).replay_flags, db: dbFlag(store) };
    process.exitCode = exitCodeOf(exploration);
    print(options, exploration, () => explorationLines(exploration, flags, colorsFor(process.stdout)));
  };
  await withStore(options.db, work, { create: true });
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
  return control.status === "PASS" && judged ? EXIT.good : EXIT.notJudged;
}
