import { UserError } from "../core/errors.js";
import type { Json } from "../core/json.js";
import { readText } from "./files.js";
import { jsonSource } from "./json-source.js";
import type { Source } from "./text-source.js";
import { yamlDocumentsIn } from "./yaml-source.js";

export function parseSources(file: string, text: string): Source[] {
  const json = jsonSource(file, text);
  return json ? [json] : yamlDocumentsIn(file, text, "user");
}

/** The values of an OpenAPI document or a tool list that is not JSON. */
export function parseDefinitions(file: string, text: string): Json[] {
  return yamlDocumentsIn(file, text, "other").map((source) => source.unchecked());
}

export function readSources(file: string): Source[] {
  return parseSources(file, readText(file));
}

/** A file that holds one document, or none. */
export function readSource(file: string): Source | undefined {
  const [source, second] = readSources(file);
  if (second) throw new UserError(second.problem([], "this file may hold only one document. Remove the --- above"));
  return source;
}
