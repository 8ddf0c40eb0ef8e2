import { resolve } from "node:path";
import { UserError } from "../core/errors.js";
import type { Path } from "../core/issues.js";
import { dataFilesAt, readText } from "./files.js";
import { type Input, inlineSource } from "./inline.js";
import type { Problems } from "./problems.js";
import { parseSources } from "./source.js";
import type { Source } from "./text-source.js";

/** One contract or scenario. */
export interface Item {
  source: Source;
  path: Path;
}

/** The data files at these paths, each once. */
export function filesAmong(inputs: readonly Input[], problems: Problems): string[] {
  const all = inputs.flatMap(
    (input) => (typeof input === "string" && problems.attempt(() => dataFilesAt(input))) || [],
  );
  return [...new Map(all.map((file) => [resolve(file), file])).values()];
}

/** A file holds one item, a list of them, or several documents. */
export function itemsIn(file: string, needs: string, text = readText(file)): Item[] {
  const sources = parseSources(file, text);
  if (sources.length === 0) throw new UserError(`${file}:1:1: the file is empty. ${needs}`);
  return sources.flatMap((source): Item[] =>
    Array.isArray(source.value) ? source.value.map((_, index) => ({ source, path: [index] })) : [{ source, path: [] }],
  );
}

export function inlineItems(name: string, inputs: readonly Input[]): Item[] {
  return inputs.flatMap((input, index) =>
    typeof input === "string" ? [] : { source: inlineSource(`${name}[${index}]`, input), path: [] },
  );
}
