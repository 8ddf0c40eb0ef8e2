import { dirname, resolve } from "node:path";
import { orUndefined, UserError } from "../core/errors.js";
import { jsonObject } from "../core/fields.js";
import { deeperThan, fieldOf, isObject, type JsonObject, tryParse } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import { longIntegersIn } from "../core/long-integers.js";
import { dataName, readText } from "./files.js";
import { type Input, inlineSource } from "./inline.js";
import { readSource } from "./source.js";

const LARGE_CHARS = 100_000;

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
  const quick = typeof input === "string" && largeJson(readText(input));
  if (quick) return quick;
  const source = typeof input === "string" ? readSource(input) : inlineSource("state", input);
  if (source && fieldOf(source.value, "tool_name") && fieldOf(source.value, "input_schema")) {
    throw new UserError(source.problem([], "a file with this name holds starting data, not a contract. Rename it"));
  }
  return source?.check(jsonObject) ?? {};
}

/** The parser that knows places takes seconds for a megabyte, so it gets a large file only to say what is wrong. */
function largeJson(text: string): JsonObject | undefined {
  const value = text.length > LARGE_CHARS ? tryParse(text) : undefined;
  return isObject(value) && !deeperThan(value, MAX_JSON_DEPTH) && !longIntegersIn(text, value) ? value : undefined;
}
