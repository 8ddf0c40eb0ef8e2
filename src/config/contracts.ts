import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { tabulate } from "../core/collections.js";
import { type Clash, clashesIn } from "../core/contract/clashes.js";
import { type Contract, contractSchema } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import { jsonObject } from "../core/fields.js";
import { fieldOf, type JsonObject } from "../core/json.js";
import { bundled, dataName, findDataFile, isFolder } from "./files.js";
import { type Input, inlineSource } from "./inline.js";
import { filesAmong, type Item, inlineItems, itemsIn } from "./items.js";
import { mapAll, Problems } from "./problems.js";
import { readSource } from "./source.js";

export interface Toolset {
  contracts: Contract[];
  /** From the `state.yaml` files beside them. */
  state: JsonObject;
}

export function defaultContractPaths(): string[] {
  return [isFolder("contracts") ? "contracts" : bundled("contracts")];
}

export function isStateFile(file: string): boolean {
  return dataName(file) === "state";
}

export function loadState(input: Input): JsonObject {
  const source = typeof input === "string" ? readSource(input) : inlineSource("state", input);
  if (source && fieldOf(source.value, "tool_name") && fieldOf(source.value, "input_schema")) {
    throw new UserError(source.problem([], "a file with this name holds starting data, not a contract. Rename it"));
  }
  return source?.check(jsonObject) ?? {};
}

/** With its places as text, so that the parsed files need not stay in memory. */
interface Placed {
  contract: Contract;
  at: Record<"start" | Clash["key"], string>;
}

function contractsOf(items: Item[]): Placed[] {
  return mapAll(items, ({ source, path }) => {
    const keys = tabulate(["tool_name", "http"], (key) => source.where([...path, key]));
    return { contract: source.check(contractSchema, path), at: { start: source.where(path), ...keys } };
  });
}

export function loadToolset(inputs: readonly Input[] = defaultContractPaths()): Toolset {
  const problems = new Problems();
  const files = filesAmong(inputs, problems);
  const read = (file: string): Placed[] => contractsOf(itemsIn(file, "A contract needs tool_name and input_schema"));
  const found = [
    ...files.flatMap((file) => (!isStateFile(file) && problems.attempt(() => read(file))) || []),
    ...(problems.attempt(() => contractsOf(inlineItems("contracts", inputs))) ?? []),
  ];
  const contracts = found.map(({ contract }) => contract);

  for (const { index, earlier, key, message } of clashesIn(contracts)) {
    problems.add(`${found[index]?.at[key]}: ${message} (${found[earlier]?.at.start})`);
  }
  const folders = new Set(files.filter((file) => existsSync(file)).map(dirname));
  const states = [...folders].map((folder) =>
    problems.attempt(() => {
      const file = findDataFile(folder, "state");
      return file && loadState(file);
    }),
  );
  problems.throwIfAny();
  if (contracts.length === 0) {
    throw new UserError(
      `${inputs.join(", ")}: there are no contracts here. Make some with toolquake init or toolquake import`,
    );
  }
  return { contracts, state: Object.assign({}, ...states) };
}
