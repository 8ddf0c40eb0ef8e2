// JavaScript rounds an integer past 2^53, and many services' ids are that long. A call keeps their digits beside its arguments.
import { isObject, type Json, mapFields, pointerTo, tryParse } from "./json.js";

/** Digits, by their pointer into the arguments. */
export type LongIntegers = Record<string, string>;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function isLongInteger(text: string): boolean {
  return /^-?[1-9]\d{15,}$/.test(text) && !Number.isSafeInteger(Number(text));
}

/** Those that `value` lost when it was parsed from `json`. `at` is where the value stands in the arguments. */
export function longIntegersIn(json: string, value: Json, at = ""): LongIntegers | undefined {
  if (!/\d{16}/.test(json)) return undefined;
  const found: LongIntegers = {};
  const compare = (rounded: Json | undefined, quoted: Json | undefined, pointer: string): void => {
    if (typeof rounded === "number" && typeof quoted === "string") found[pointer] = quoted;
    if (typeof rounded !== "object" || rounded === null) return;
    for (const [step, inner] of Object.entries(rounded))
      compare(inner, (quoted as Record<string, Json>)[step], pointerTo(pointer, step));
  };
  compare(value, tryParse(json.replace(STRING_OR_NUMBER, (text) => (isLongInteger(text) ? `"${text}"` : text))), at);
  return Object.keys(found).length > 0 ? found : undefined;
}

/** A copy with each long integer as the text of its digits: for comparing, and for a path, a query or a form. */
export function withDigits(value: Json, long: LongIntegers | undefined, at = ""): Json {
  if (!long) return value;
  if (Array.isArray(value)) return value.map((item, index) => withDigits(item, long, pointerTo(at, index)));
  if (isObject(value)) return mapFields(value, (field, name) => withDigits(field, long, pointerTo(at, name)));
  return long[at] ?? value;
}

/** JSON with each long integer as it was sent. */
export function exactJson(value: Json, long: LongIntegers | undefined, at = ""): string {
  if (!long || typeof value !== "object" || value === null) return long?.[at] ?? JSON.stringify(value);
  const inner = (field: Json, step: string | number): string => exactJson(field, long, pointerTo(at, step));
  if (Array.isArray(value)) return `[${value.map(inner).join(",")}]`;
  return `{${Object.entries(value).map(([name, field]) => `${JSON.stringify(name)}:${inner(field, name)}`)}}`;
}
