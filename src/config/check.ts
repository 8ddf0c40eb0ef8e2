import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../core/errors.js";
import { plainSpelling } from "../core/fields.js";
import { isObject } from "../core/json.js";
import { defaultContractPaths, loadToolset } from "./contracts.js";
import { dataFilesAt, isFolder } from "./files.js";
import { Problems } from "./problems.js";
import { loadProfile } from "./profiles.js";
import { loadScenarios, type ScenarioOptions } from "./scenarios.js";
import { loadSetup } from "./setup.js";
import { readSources } from "./source.js";
import { dataFilesAmong, isStateFile, loadState } from "./state.js";
import { openTraceFile, startsAsExport } from "./trace-file.js";

type Kind = "contracts" | "profiles" | "scenarios" | "states" | "traces";
export type CheckReport = Record<Kind, number> & {
  errors: string[];
  tests: { test_id: string; file: string; set: string }[];
};

const FOLDERS: Record<string, Kind> = { contracts: "contracts", "fault-profiles": "profiles", scenarios: "scenarios" };
const TELLING_KEYS: [Kind, string[]][] = [
  ["traces", ["trace_id"]],
  ["scenarios", ["test_id", "user_input"]],
  ["contracts", ["tool_name", "input_schema"]],
];
/** What a project keeps beside our files. */
const OTHERS_FILE = /^(package(-lock)?|tsconfig.*|(docker-)?compose.*|pnpm-.*)\.(json|ya?ml)$/;

/** By what is in it; failing that, by the folder that it is in. */
function kindOf(file: string): Kind {
  if (isStateFile(file)) return "states";
  if (startsAsExport(file)) return "traces";
  const [first] = [readSources(file)[0]?.value].flat();
  const keys = isObject(first) ? Object.keys(first).map(plainSpelling) : [];
  const told = TELLING_KEYS.find(([, telling]) => telling.some((key) => keys.includes(key)));
  return told?.[0] ?? FOLDERS[basename(dirname(resolve(file)))] ?? "profiles";
}

/** Reads every file as the command that uses it would. Without paths, the three usual folders. */
export function checkFiles(given: string[], options: ScenarioOptions = {}): CheckReport {
  const paths = given.length > 0 ? given : Object.keys(FOLDERS).filter(isFolder);
  const files = paths
    .flatMap((path) => dataFilesAt(path))
    .filter((file) => paths.includes(file) || !OTHERS_FILE.test(basename(file)));
  if (files.length === 0) {
    const place = given.length > 0 ? given.join(", ") : "./contracts, ./fault-profiles or ./scenarios";
    throw new UserError(`there are no YAML or JSON files in ${place}. Name some, or run toolquake init`);
  }
  const problems = new Problems();
  const data = dataFilesAmong(files);
  const kinds = files.map((file) => (data.has(file) ? "states" : problems.attempt(() => kindOf(file))));
  const of = (kind: Kind): string[] => files.filter((_, index) => kinds[index] === kind);

  const own = of("contracts").length > 0 ? of("contracts") : undefined;
  const toolset = own && problems.attempt(() => loadToolset(own));
  const contracts = options.contracts ?? own;
  for (const file of of("states")) problems.attempt(() => loadState(file));
  for (const file of of("traces")) problems.attempt(() => openTraceFile(file));
  for (const file of of("profiles")) {
    const beside = join(dirname(file), "..", "contracts");
    const against = contracts ?? (isFolder(beside) ? [beside] : defaultContractPaths());
    const tools = against === own ? toolset : problems.attempt(() => loadToolset(against));
    problems.attempt(() => loadProfile(file, tools?.contracts));
  }
  // With scenarios, the run's profiles are held against their tools.
  const hasScenarios = of("scenarios").length > 0;
  const scenarios = hasScenarios
    ? problems.attempt(() => loadScenarios(of("scenarios"), { ...options, contracts }))
    : [];
  if (!hasScenarios && options.profile) problems.attempt(() => loadSetup({ contracts, profile: options.profile }));

  return {
    contracts: toolset?.contracts.length ?? 0,
    profiles: of("profiles").filter((file) => readSources(file).length > 0).length,
    scenarios: scenarios?.length ?? 0,
    states: of("states").length,
    traces: of("traces").length,
    errors: problems.all,
    tests: (scenarios ?? []).map(({ file, scenario: { test_id, set } }) => ({ test_id, file, set })),
  };
}
