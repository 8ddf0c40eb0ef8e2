import { dirname, isAbsolute, join, resolve } from "node:path";
import * as z from "zod";
import type { Check } from "../checks/check.js";
import { CHECKS } from "../checks/table.js";
import { cached } from "../core/collections.js";
import { clashesIn } from "../core/contract/clashes.js";
import { type Contract, contractSchema } from "../core/contract/schema.js";
import { withWrapped } from "../core/contract/wrapped.js";
import { orUndefined, UserError } from "../core/errors.js";
import { jsonObject, oneOrMore, respellKeys } from "../core/fields.js";
import { isObject, type JsonObject } from "../core/json.js";
import type { Profile } from "../core/profile/profile.js";
import { mergeRules, type Rule } from "../core/profile/rule.js";
import { type Named, selectorProblem } from "../core/profile/selector.js";
import { badReferenceCalls, misspeltParams, toolNameSchema } from "../scenario/expectations.js";
import type { Scenario, ScenarioCommands } from "../scenario/scenario.js";
import { LOCAL_KEYS, type ScenarioFile, scenarioSchema } from "../scenario/schema.js";
import { defaultContractPaths, hasOwnContracts, loadToolset, type Toolset } from "./contracts.js";
import { existing } from "./files.js";
import { withHandlerFound } from "./handlers.js";
import type { Input } from "./inline.js";
import { filesAmong, type Item, inlineItems, itemsIn } from "./items.js";
import { Problems } from "./problems.js";
import { loadProfile, profileFile } from "./profiles.js";
import type { SetupFiles } from "./setup.js";
import { type DataFile, dataFilesAmong, loadState } from "./state.js";

/** The run's own flags. A scenario's `contracts`, `initial_state` and `clock` come before them. */
export interface ScenarioOptions extends SetupFiles {
  /** Another sandbox runs it, so a scenario that names no contracts has that sandbox's, which are unknown here. */
  remote?: boolean;
  /** The user's own checks, which `checks` may then name. */
  checks?: readonly Check[];
}

export interface LoadedScenario {
  file: string;
  /** With the starting data, the clock and the rules of every source merged in. */
  scenario: Scenario;
  /** Those on offer. Absent where they are a remote sandbox's. */
  contracts?: Contract[];
  commands?: ScenarioCommands;
  /** The files that its starting data came from. */
  dataFiles: DataFile[];
}

interface ScenarioDraft extends Item {
  written: ScenarioFile;
  /** Where `initial_state` names a file. */
  data?: DataFile;
  toolset?: Toolset;
  contracts?: Contract[];
  profiles: Profile[];
}

/** The scenarios in these files and folders. Throws the mistakes of all of them at once. */
export function loadScenarios(inputs: readonly Input[], options: ScenarioOptions = {}): LoadedScenario[] {
  const problems = new Problems();
  const loader = new ScenarioLoader(options, problems);
  const files = filesAmong(inputs, problems);
  const data = dataFilesAmong(files);
  const drafts = files
    .filter((file) => !data.has(file))
    .flatMap((file) => problems.attempt(() => itemsIn(file, "A scenario needs test_id and user_input")) ?? [])
    .concat(inlineItems("scenarios", inputs))
    .flatMap((item) => problems.attempt(() => loader.read(item)) ?? []);

  // A rule of the run's profiles must match a tool of some scenario, not of each.
  const toolsets = [...new Set(drafts.map(({ toolset }) => toolset))];
  const known = drafts.length > 0 && toolsets.every((toolset) => toolset !== undefined);
  const tools = known ? toolsets.flatMap(({ contracts }) => contracts) : undefined;
  const profiles = (options.profile ?? []).flatMap((name) => problems.attempt(() => loadProfile(name, tools)) ?? []);
  const state = problems.attempt(() => (options.state === undefined ? {} : loadState(options.state))) ?? {};
  problems.throwIfAny();
  if (drafts.length === 0) throw new UserError(`${inputs.join(", ")}: there are no scenarios here`);
  return drafts.map((draft) => standAlone(draft, profiles, state, options.clock));
}

/** Some keys of a scenario, read ahead of the rest because the rest is checked against what they name. */
function keysSchema<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess((value) => respellKeys(value, Object.keys(shape)), z.object(shape));
}

const names = oneOrMore(z.string()).optional();
const HEAD = keysSchema({
  test_id: z.string().optional(),
  contracts: oneOrMore(z.union([z.string(), jsonObject], { error: "must be a path, or a contract" })).optional(),
  wrapped: names,
  profile: names,
  timezone: z.string().optional(),
});

const INLINE = keysSchema({
  contracts: oneOrMore(contractSchema).superRefine((contracts, context) => {
    for (const { index, key, message } of clashesIn(contracts))
      context.addIssue({ code: "custom", path: [index, key], message });
  }),
});

function inlineToolset({ source, path }: Item): Toolset {
  const contracts = source
    .peek(INLINE, path)
    .contracts.map((contract, index) =>
      withHandlerFound(contract, dirname(source.file), () => source.where([...path, "contracts", index, "handler"])),
    );
  return { contracts, state: {}, dataFiles: [] };
}

/** Reads each scenario as far as it can, so that one mistake does not hide the next. */
class ScenarioLoader {
  private readonly toolsets = new Map<string, Toolset>();
  private readonly dataFiles = new Map<string, DataFile>();
  private readonly schemas = new Map<string, z.ZodType<ScenarioFile>>();
  private readonly ids = new Map<string, string>();

  constructor(
    private readonly options: ScenarioOptions,
    private readonly problems: Problems,
  ) {}

  read({ source, path }: Item): ScenarioDraft {
    /** What this step throws is a mistake at this key. */
    const at = <T>(key: string, step: () => T): T | undefined =>
      this.problems.attempt(() => {
        try {
          return step();
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          throw new UserError(source.problem([...path, key], error.message));
        }
      });
    const folder = dirname(source.file);
    const head = this.problems.attempt(() => source.peek(HEAD, path));
    const { test_id, timezone, wrapped, profile = [] } = head ?? {};
    if (test_id !== undefined) at("test_id", () => this.claim(test_id, source.where([...path, "test_id"])));
    if (timezone !== undefined) at("timezone", () => checkTimeZone(timezone));

    const named = head?.contracts?.filter((entry) => typeof entry === "string");
    const own = named?.map((name) => (isAbsolute(name) ? name : join(folder, name)));
    // The bundled tools must not answer for a function that happens to have the name of one.
    const hasNone = this.options.remote || (wrapped && !hasOwnContracts());
    const paths = own ?? this.options.contracts ?? (hasNone ? undefined : defaultContractPaths());
    const loaded = head?.contracts?.some(isObject)
      ? this.problems.attempt(() => inlineToolset({ source, path }))
      : head &&
        paths &&
        at("contracts", () => (own ?? []).map(existing)) &&
        this.problems.attempt(() => this.toolsetAt(paths));
    const toolset = wrapped
      ? { state: {}, dataFiles: [], ...loaded, contracts: withWrapped(loaded?.contracts ?? [], wrapped) }
      : loaded;
    const offer = keysSchema({ tools: oneOrMore(toolNameSchema(toolset?.contracts)).optional() });
    const offered = this.problems.attempt(() => source.peek(offer, path))?.tools;
    const contracts = toolset?.contracts.filter(
      ({ tool_name }) => !offered || [...offered, ...(wrapped ?? [])].includes(tool_name),
    );
    const profiles = profile
      .flatMap((name) => at("profile", () => profileFile(name, folder)) ?? [])
      .flatMap((file) => this.problems.attempt(() => loadProfile(file, toolset?.contracts)) ?? []);
    const written = source.check(this.schemaFor(contracts), path);
    for (const mistake of [...misspeltParams(written, contracts ?? []), ...badReferenceCalls(written, contracts ?? [])])
      this.problems.add(source.problem([...path, ...mistake.path], mistake.message));
    const given: unknown = written.initial_state;
    const file =
      typeof given === "string" && at("initial_state", () => existing(isAbsolute(given) ? given : join(folder, given)));
    const data = file ? this.problems.attempt(() => this.dataAt(file)) : undefined;
    return { source, path, written, data, toolset, contracts, profiles };
  }

  private dataAt(file: string): DataFile {
    return cached(this.dataFiles, resolve(file), () => ({ file, state: loadState(file) }));
  }

  private claim(id: string, where: string): void {
    const earlier = this.ids.get(id);
    if (earlier) throw new UserError(`another scenario has the test_id "${id}" too (${earlier}). Rename one`);
    this.ids.set(id, where);
  }

  private toolsetAt(inputs: readonly Input[]): Toolset {
    const key = JSON.stringify(inputs.map((input) => (typeof input === "string" ? resolve(input) : input)));
    return cached(this.toolsets, key, () => loadToolset(inputs));
  }

  private schemaFor(tools?: readonly Named[]): z.ZodType<ScenarioFile> {
    const key = JSON.stringify(tools?.map(({ tool_name, service }) => [tool_name, service]) ?? null);
    return cached(this.schemas, key, () =>
      scenarioSchema(tools, [...CHECKS, ...(this.options.checks ?? [])], LOCAL_KEYS),
    );
  }
}

function checkTimeZone(timeZone: string): void {
  if (!orUndefined(() => new Intl.DateTimeFormat("en", { timeZone })))
    throw new UserError(`unknown time zone "${timeZone}". Use an IANA name, such as Asia/Shanghai`);
}

function standAlone(draft: ScenarioDraft, runProfiles: Profile[], state: JsonObject, clock?: string): LoadedScenario {
  const { contracts: _paths, profile: _names, wrapped: _, before, after, state_from, ...own } = draft.written;
  const { contracts, toolset, data } = draft;
  const { file } = draft.source;
  const profiles = [...draft.profiles, ...runProfiles];
  const scenario: Scenario = {
    ...own,
    initial_state: {},
    clock: own.clock ?? clock,
    faults: mergeRules(own.faults, ...profiles.map(({ rules }) => rulesFor(rules, contracts))),
    interrupt: [own, ...profiles].find(({ interrupt }) => interrupt)?.interrupt,
    input_variants: [own, ...profiles].find(({ input_variants }) => input_variants?.length)?.input_variants ?? [],
  };
  // The data may be large, and many scenarios share it, so it is not copied with the rest.
  const initial_state = { ...toolset?.state, ...state, ...(data?.state ?? own.initial_state) };
  return {
    file,
    scenario: { ...JSON.parse(JSON.stringify(scenario)), initial_state },
    contracts,
    ...((before ?? after ?? state_from) && { commands: { folder: dirname(file), before, after, state_from } }),
    dataFiles: [...(data ? [data] : []), ...(toolset?.dataFiles ?? [])],
  };
}

/** A profile serves many scenarios, so what it says of tools that are not on offer is left out. */
function rulesFor(rules: Rule[], tools?: readonly Named[]): Rule[] {
  if (!tools) return rules;
  return rules
    .map((rule) => ({ ...rule, tool: rule.tool.filter((selector) => !selectorProblem(selector, tools)) }))
    .filter(({ tool }) => tool.length > 0);
}
