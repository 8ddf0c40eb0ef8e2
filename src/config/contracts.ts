import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { groupBy } from "../core/collections.js";
import { clashesIn } from "../core/contract/clashes.js";
import { type Contract, contractSchema } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import { ContractCache } from "./contract-cache.js";
import { bundled, dataFilesAt, findDataFile, isFolder } from "./files.js";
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

/** Git drops an empty folder, so that must mean the same as none. */
export function hasOwnContracts(): boolean {
  return isFolder("contracts") && dataFilesAt("contracts").length > 0;
}

const NEEDS = "A contract needs tool_name and input_schema";

/** Its item is looked up only to place a mistake, so that the parsed files need not stay in memory. */
interface Placed {
  contract: Contract;
  item(): Item;
}

function placeOf({ item }: Placed, ...keys: string[]): string {
  const { source, path } = item();
  return source.where([...path, ...keys]);
}

function withHandlers(found: Placed[], folder: string): Placed[] {
  return mapAll(found, (one) => ({
    ...one,
    contract: withHandlerFound(one.contract, folder, () => placeOf(one, "handler")),
  }));
}

/** Handlers are looked for here too, so that all mistakes are told at once. */
function checkAll(items: Item[]): Contract[] {
  return mapAll(items, (item) => {
    const contract = item.source.check(contractSchema, item.path);
    withHandlers([{ contract, item: () => item }], dirname(item.source.file));
    return contract;
  });
}

function contractsIn(file: string, cache: ContractCache): Placed[] {
  let items: Item[] | undefined;
  const itemAt = (index: number): Item => {
    items ??= itemsIn(file, NEEDS);
    return items[index] as Item;
  };
  const contracts = cache.read(file, (text) => checkAll(itemsIn(file, NEEDS, text)));
  return withHandlers(
    contracts.map((contract, index) => ({ contract, item: () => itemAt(index) })),
    dirname(file),
  );
}

function inlineContracts(inputs: readonly Input[]): Placed[] {
  const items = inlineItems("contracts", inputs);
  return withHandlers(
    checkAll(items).map((contract, index) => ({ contract, item: () => items[index] as Item })),
    ".",
  );
}

export function loadToolset(inputs: readonly Input[] = defaultContractPaths()): Toolset {
  const problems = new Problems();
  const files = filesAmong(inputs, problems);
  const cache = new ContractCache(inputs.filter((input) => typeof input === "string"));
  const found = [
    ...files.flatMap((file) => (!isStateFile(file) && problems.attempt(() => contractsIn(file, cache))) || []),
    ...(problems.attempt(() => inlineContracts(inputs)) ?? []),
  ];
  cache.save();
  const contracts = found.map(({ contract }) => contract);

  for (const { index, earlier, key, message } of clashesIn(contracts)) {
    problems.add(`${placeOf(found[index] as Placed, key)}: ${message} (${placeOf(found[earlier] as Placed)})`);
  }
  const folders = [...groupBy(files, dirname)].flatMap(([folder, own]) => (own.some(existsSync) ? folder : []));
  const dataFiles = folders.flatMap(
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
