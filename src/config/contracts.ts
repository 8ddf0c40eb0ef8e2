import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { tabulate } from "../core/collections.js";
import { type Clash, clashesIn } from "../core/contract/clashes.js";
import { type Contract, contractSchema } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import { bundled, findDataFile, isFolder } from "./files.js";
import { withHandlerFound } from "./handlers.js";
import type { Input } from "./inline.js";
import { filesAmong, type Item, inlineItems, itemsIn } from "./items.js";
import { mapAll, Problems } from "./problems.js";
import { type DataFile, isStateFile, loadState } from "./state.js";

export interface Toolset {
  contracts: Contract[];
  /** From the `state.yaml` files beside them. */
  state: JsonObject;
  dataFiles: DataFile[];
}

export function defaultContractPaths(): string[] {
  return [isFolder("contracts") ? "contracts" : bundled("contracts")];
}

/** With its places as text, so that the parsed files need not stay in memory. */
interface Placed {
  contract: Contract;
  at: Record<"start" | Clash["key"], string>;
}

function contractsOf(items: Item[]): Placed[] {
  return mapAll(items, ({ source, path }) => {
    const keys = tabulate(["tool_name", "http"], (key) => source.where([...path, key]));
    const contract = withHandlerFound(
      source.check(contractSchema, path),
      dirname(source.file),
      source.where([...path, "handler"]),
    );
    return { contract, at: { start: source.where(path), ...keys } };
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
  const dataFiles = [...folders].flatMap(
    (folder) =>
      problems.attempt(() => {
        const file = findDataFile(folder, "state");
        return file === undefined ? undefined : { file, state: loadState(file) };
      }) ?? [],
  );
  problems.throwIfAny();
  if (contracts.length === 0) {
    throw new UserError(
      `${inputs.join(", ")}: there are no contracts here. Make some with toolquake init or toolquake import`,
    );
  }
  return { contracts, state: Object.assign({}, ...dataFiles.map(({ state }) => state)), dataFiles };
}
