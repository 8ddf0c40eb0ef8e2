import { dirname, resolve } from "node:path";
import { orUndefined, UserError } from "../core/errors.js";
import { jsonObject } from "../core/fields.js";
import { fieldOf, type JsonObject } from "../core/json.js";
import { dataName, readText } from "./files.js";
import { type Input, inlineSource } from "./inline.js";
import { readSource } from "./source.js";

/** Starting data, with the file that holds it. */
export interface DataFile {
  file: string;
  state: JsonObject;
}

export function isStateFile(file: string): boolean {
  return dataName(file) === "state";
}

/** Those of the files that another of them names as its `initial_state`. They are data, wherever they lie. */
export function dataFilesAmong(files: string[]): Set<string> {
  const named = files.flatMap((file) => {
    const text = orUndefined(() => readText(file)) ?? "";
    const paths = text.matchAll(/\binitial[_ -]state["']?\s*:\s*["']?([^"'\n#{}]+?\.(?:json|ya?ml))\b/gi);
    return [...paths].map(([, path = ""]) => resolve(dirname(file), path));
  });
  return new Set(files.filter((file) => named.includes(resolve(file))));
}

export function loadState(input: Input): JsonObject {
  const source = typeof input === "string" ? readSource(input) : inlineSource("state", input);
  if (source && fieldOf(source.value, "tool_name") && fieldOf(source.value, "input_schema")) {
    throw new UserError(source.problem([], "a file with this name holds starting data, not a contract. Rename it"));
  }
  return source?.check(jsonObject) ?? {};
}
