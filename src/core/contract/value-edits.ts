import { isObject, type Json, pointerTo } from "../json.js";
import type { Validator } from "./json-schema.js";

/** Another value for a place that has one. `undefined` removes it. */
export type Edit = [pointer: string, value: Json | undefined];

export function edited(value: Json, edit: Edit, at = ""): Json | undefined {
  const [pointer, replacement] = edit;
  if (pointer === at) return replacement;
  if (typeof value !== "object" || value === null || !pointer.startsWith(`${at}/`)) return value;
  const entries = Object.entries(value)
    .map(([step, inner]) => [step, edited(inner, edit, pointerTo(at, step))] as const)
    .filter(([, inner]) => inner !== undefined);
  return (isObject(value) ? Object.fromEntries(entries) : entries.map(([, item]) => item)) as Json;
}

/** The value after the first of these edits that leaves it valid, or else as it is. */
export function firstValid(value: Json, edits: Edit[], validate: Validator): Json {
  for (const edit of edits) {
    const changed = edited(value, edit);
    if (changed !== undefined && validate(changed).length === 0) return changed;
  }
  return value;
}

/** Each value that holds no other, with its pointer. */
export function scalarsIn(value: Json, at = ""): [pointer: string, value: Json][] {
  if (typeof value !== "object" || value === null) return [[at, value]];
  return Object.entries(value).flatMap(([step, inner]) => scalarsIn(inner, pointerTo(at, step)));
}
