import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type Clash, clashesIn } from "../core/contract/clashes.js";
import { type Contract, contractSchema } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import { jsonObject } from "../core/fields.js";
import type { Path } from "../core/issues.js";
import { fieldOf, type JsonObject } from "../core/json.js";
import { bundled, DATA_FILE, dataFilesAt, findDataFile, isFolder } from "./files.js";
import { mapAll, Problems } from "./problems.js";
import { readSource, readSources, type Source } from "./source.js";

export interface Toolset {
  contracts: Contract[];
  /** From the `state.yaml` files beside them. */
  state: JsonObject;
}

export function defaultContractPaths(): string[] {
  return [isFolder("contracts") ? "contracts" : bundled("contracts")];
}

export function isStateFile(file: string): boolean {
  return basename(file).replace(DATA_FILE, "").toLowerCase() === "state";
}

export function loadState(file: string): JsonObject {
  const source = readSource(file);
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

/** A file holds one contract, a list of them, or several documents. */
function contractsIn(file: string): Placed[] {
  const sources = readSources(file);
  if (sources.length === 0)
    throw new UserError(`${file}:1:1: the file is empty. A contract needs tool_name and input_schema`);
  const places = sources.flatMap((source): { source: Source; path: Path }[] =>
    Array.isArray(source.value) ? source.value.map((_, index) => ({ source, path: [index] })) : [{ source, path: [] }],
  );
  return mapAll(places, ({ source, path }) => ({
    contract: source.check(contractSchema, path),
    at: {
      start: source.where(path),
      tool_name: source.where([...path, "tool_name"]),
      http: source.where([...path, "http"]),
    },
  }));
}

export function loadToolset(paths: string[] = defaultContractPaths()): Toolset {
  const problems = new Problems();
  const all = paths.flatMap((path) => problems.attempt(() => dataFilesAt(path)) ?? []);
  const files = [...new Map(all.map((file) => [resolve(file), file])).values()];
  const found = files
    .filter((file) => !isStateFile(file))
    .flatMap((file) => problems.attempt(() => contractsIn(file)) ?? []);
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
      `${paths.join(", ")}: there are no contracts here. Make some with toolquake init or toolquake import`,
    );
  }
  return { contracts, state: Object.assign({}, ...states) };
}
