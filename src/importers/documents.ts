import { UserError } from "../core/errors.js";
import { deeperThan, fieldOf, isObject, type Json, tryParse } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import type { Definition, ImportWishes } from "./definition.js";
import { isOpenApi, operationsIn } from "./openapi/operations.js";
import type { ImportItem } from "./plan.js";
import { toolsIn } from "./tool-list.js";

export interface JsonEntry {
  value: Json;
  line?: number;
}

/** The values in a JSON or JSON Lines text, whatever the file is called. `undefined` where it is neither. */
export function jsonEntries(source: string, text: string): JsonEntry[] | undefined {
  const whole = tryParse(text);
  if (whole !== undefined) return [{ value: whole }];
  const lines = text
    .split(/\r\n?|\n/)
    .map((content, at) => ({ content, line: at + 1 }))
    .filter(({ content }) => content.trim() !== "");
  if (!isObject(tryParse(lines[0]?.content ?? "")) || lines[1]?.content.startsWith("---")) return undefined;
  return lines.map(({ content, line }) => {
    const value = tryParse(content);
    if (value !== undefined) return { value, line };
    throw new UserError(`${source}:${line}: this line is not JSON. In JSON Lines each line is one whole value`);
  });
}

/** The wanted definitions of a source, in order. Nothing where it holds other data. */
export function definitionsIn(source: string, entries: JsonEntry[], wishes: ImportWishes): ImportItem[] | undefined {
  const ifWanted = (one: Definition): Definition | undefined => (wishes.only.wants(one.name) ? one : undefined);
  const groups = entries.map(({ value, line }) => {
    if (deeperThan(value, MAX_JSON_DEPTH))
      throw new UserError(`${source}:${line ?? 1}: it is nested over the limit of ${MAX_JSON_DEPTH} deep`);
    const definitions = isOpenApi(value) ? operationsIn(value, wishes) : toolsIn(value).map(ifWanted);
    const unfinished = fieldOf(fieldOf(value, "result") ?? value, "nextCursor") && value === entries.at(-1)?.value;
    const rest = { name: null, reason: "the list goes on in a page that is not here. Import the live server" };
    return { line, definitions: unfinished ? [...definitions, rest] : definitions };
  });
  if (groups.every(({ definitions }) => definitions.length === 0)) return undefined;
  const nothing = [{ name: null, reason: "it holds no tool definition" }];
  return groups
    .flatMap(({ line, definitions }) =>
      (definitions.length > 0 ? definitions : nothing).map((one) => one && { ...one, line }),
    )
    .flatMap((definition, index) => (definition ? { ...definition, source, index } : []));
}
