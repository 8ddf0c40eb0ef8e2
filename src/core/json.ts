import { orUndefined } from "./errors.js";
import { MAX_JSON_DEPTH } from "./limits.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A field that the value really has: `constructor` and its kin are not inherited. */
export function fieldOf(value: Json | undefined, name: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** `__proto__` is a field like any other. */
export function putField(holder: JsonObject | Json[], step: string | number, value: Json): void {
  if (step !== "__proto__") (holder as JsonObject)[step] = value;
  else Object.defineProperty(holder, step, { value, enumerable: true, writable: true, configurable: true });
}

export function valueAt(root: Json, path: readonly PropertyKey[]): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, step) => (Array.isArray(value) ? value[Number(step)] : fieldOf(value, String(step))),
    root,
  );
}

export function mapFields(object: JsonObject, map: (value: Json, name: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value, name)]));
}

export function withoutField(object: JsonObject, ...dropped: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([name]) => !dropped.includes(name)));
}

/** A copy in which every string has been through `map`. */
export function mapStrings(value: Json, map: (text: string) => Json): Json {
  if (typeof value === "string") return map(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map));
  return isObject(value) ? mapFields(value, (field) => mapStrings(field, map)) : value;
}

/** JSON with sorted keys, so that equal values have equal text. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  const fields = names.sort().map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`);
  return `{${fields.join(",")}}`;
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonical(a) === canonical(b));
}

/** Text as it is, nothing as no text, and the rest as JSON. `String` would throw on an object with a `toString` field. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : value === null || value === undefined ? "" : JSON.stringify(value);
}

/** Past every limit that a reader of ours sets. */
const MAX_PARSED_DEPTH = 3 * MAX_JSON_DEPTH;

/**
 * The value in the text, or `undefined` where it is not JSON. Parsing millions of levels only to refuse them takes
 * seconds and gigabytes, so those far past the limit are left out: what remains is still too deep.
 */
export function tryParse(text: string): Json | undefined {
  return orUndefined(() => JSON.parse(cutBelow(text, MAX_PARSED_DEPTH)));
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Nothing where the bytes are not UTF-8. */
export function utf8Text(bytes: Uint8Array): string | undefined {
  return orUndefined(() => utf8.decode(bytes));
}

/** The text with 0 for each list or object below so many levels. */
export function cutBelow(json: string, levels: number): string {
  if (json.length <= levels || !opensMoreThan(json, levels) || !/^\s*[[{]/.test(json)) return json;
  let [kept, from, depth, inString] = ["", 0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if ((char === "[" || char === "{") && depth++ === levels) kept += `${json.slice(from, at)}0`;
    else if ((char === "]" || char === "}") && --depth === levels) from = at + 1;
  }
  return depth > levels ? kept : kept + json.slice(from);
}

/** Most texts have too few brackets to be deep, and the runtime finds those far quicker than a loop of ours. */
function opensMoreThan(json: string, most: number): boolean {
  let opened = 0;
  for (const bracket of ["[", "{"])
    for (let at = json.indexOf(bracket); at >= 0 && opened <= most; at = json.indexOf(bracket, at + 1)) opened++;
  return opened > most;
}

export function deeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((child) => deeperThan(child, levels - 1));
}

/** One more step of an RFC 6901 pointer. */
export function pointerTo(parent: string, step: string | number): string {
  return `${parent}/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** What a pointer names, or `undefined`. */
export function atPointer(root: Json, pointer: string): Json | undefined {
  const steps = pointer.split("/").slice(1);
  return steps.reduce<Json | undefined>(
    (value, step) =>
      Array.isArray(value) ? value[Number(step)] : fieldOf(value, step.replaceAll("~1", "/").replaceAll("~0", "~")),
    root,
  );
}

/** A document as it is printed or saved. */
export function jsonText(document: unknown): string {
  return `${JSON.stringify(document, null, 2)}\n`;
}
