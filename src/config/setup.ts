import { DEFAULT_CLOCK } from "../core/engine/world.js";
import { mergeRules } from "../core/profile/rule.js";
import { REVISION } from "../core/revision.js";
import type { Setup } from "../core/trace.js";
import { loadToolset } from "./contracts.js";
import type { Input } from "./inline.js";
import { Problems } from "./problems.js";
import { loadProfile } from "./profiles.js";
import { loadState } from "./state.js";

export interface SetupFiles {
  contracts?: Input[];
  profile?: string[];
  state?: Input;
  clock?: string;
}

/** Throws the mistakes of all the files at once. */
export function loadSetup(files: SetupFiles): { setup: Setup } {
  const problems = new Problems();
  const toolset = problems.attempt(() => loadToolset(files.contracts));
  const profiles = (files.profile ?? []).flatMap(
    (name) => problems.attempt(() => loadProfile(name, toolset?.contracts)) ?? [],
  );
  const state = problems.attempt(() => (files.state === undefined ? {} : loadState(files.state)));
  problems.throwIfAny();
  const setup = {
    revision: REVISION,
    contracts: toolset?.contracts ?? [],
    rules: mergeRules(...profiles.map(({ rules }) => rules)),
    initial_state: { ...toolset?.state, ...state },
    clock: files.clock ?? DEFAULT_CLOCK,
  };
  return { setup };
}
