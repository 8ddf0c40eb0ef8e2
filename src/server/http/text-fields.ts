// Queries, paths, headers and forms carry only text. The schema says what it stands for, in any of OpenAPI's styles.
// A reading is written as JSON, so that a long integer keeps its digits. Where there are several, the likeliest is first.

import { cached, memoized } from "../../core/collections.js";
import { DELIMITERS, type Route } from "../../core/contract/route.js";
import {
  declaredFields,
  declaredTypes,
  partsOf,
  partsOfField,
  schemasOfField,
  schemasOfItems,
} from "../../core/contract/schema-parts.js";
import { fieldOf, isObject, type Json, type JsonObject, tryParse } from "../../core/json.js";

export type TextField = [name: string, text: string];
type Gathered = { texts: string[]; nested: TextField[] };

/** What describes a value, and how it was sent. */
export interface Expected {
  schemas: Json[];
  root: JsonObject;
  /** Asked only where there is a choice. */
  fits(json: string, schemas: Json[]): boolean;
  /** Of the value's fields. */
  spelling?: Pick<Route, "styles" | "explode">;
  /** A form repeats a field for each item, so a comma in its text is more likely only a comma. */
  inForm?: boolean;
}

const MAX_NESTING = 8;
const MAX_READINGS = 16;
/** A part with none of these may take text, whatever the types of the others. */
const TYPING_KEYWORDS = ["type", "enum", "const", "$ref", "allOf", "anyOf", "oneOf"];

const partsUnder = memoized((root: JsonObject) => memoized((schema: JsonObject) => partsOf(schema, root)));

export function partsIn({ schemas, root }: Pick<Expected, "schemas" | "root">): JsonObject[] {
  const [first] = schemas;
  if (schemas.length === 1 && isObject(first)) return partsUnder(root)(first);
  return schemas.filter(isObject).flatMap(partsUnder(root));
}

export const fieldsIn = memoized((parts: JsonObject[]) => new Set(declaredFields(parts)));

/** Ways to take one of each, up to a limit. */
export function combinations(choices: string[][]): string[][] {
  if (choices.every(({ length }) => length === 1)) return [choices.map(([only]) => only as string)];
  const total = choices.reduce((product, { length }) => Math.min(MAX_READINGS, product * length), 1);
  return Array.from({ length: total }, (_, nth) => {
    let rest = nth;
    return choices.map((options) => {
      const taken = options[rest % options.length] as string;
      rest = Math.floor(rest / options.length);
      return taken;
    });
  });
}

/** The readings that are valid. With none, the first is left for the schema to refuse. */
export function validAmong(readings: string[], { schemas, fits }: Expected): string[] {
  if (readings.length < 2) return readings;
  const distinct = [...new Set(readings)];
  const valid = distinct.length > 1 ? distinct.filter((json) => fits(json, schemas)) : [];
  return valid.length > 0 ? valid : distinct.slice(0, 1);
}

/** Gathers repeated names (`tag=a&tag=b`, `tag[]=a`), `filter[size]=2`, and an object's fields that came on their own. */
function gather(pairs: TextField[], expected: Expected, depth: number): Map<string, Gathered> {
  const parts = partsIn(expected);
  const declared = fieldsIn(parts);
  const inner = (name: string): JsonObject[] => partsOfField(parts, name, expected.root);
  let ownerOf: ReturnType<typeof owners> | undefined;
  const gathered = new Map<string, Gathered>();
  const slot = (name: string): Gathered => cached(gathered, name, () => ({ texts: [], nested: [] }));

  for (const [given, text] of pairs) {
    const name = declared.has(given) ? given : given.replace(/\[\]$/, "");
    if (declared.has(name) || depth >= MAX_NESTING) {
      slot(name).texts.push(text);
      continue;
    }
    const [, outer, key, rest] = /^([^[]+)\[([^\]]+)\](.*)$/s.exec(name) ?? [];
    ownerOf ??= owners([...declared], expected.spelling?.explode ?? [], inner);
    const owner = ownerOf(name, outer);
    if (outer !== undefined && inner(outer).length > 0) slot(outer).nested.push([`${key}${rest}`, text]);
    else if (owner !== undefined) slot(owner).nested.push([name, text]);
    else slot(name).texts.push(text);
  }
  return gathered;
}

/** Finds the object that a field which came on its own belongs to. */
function owners(
  declared: string[],
  exploded: string[],
  inner: (name: string) => JsonObject[],
): (name: string, outer?: string) => string | undefined {
  const byField = new Map(
    [...declared, ...exploded].flatMap((owner) => declaredFields(inner(owner)).map((field) => [field, owner])),
  );
  const isMap = (part: JsonObject): boolean =>
    Boolean(part.additionalProperties ?? (part.type === "object" && !part.properties));
  const ofRest = exploded.find((owner) => inner(owner).some(isMap));
  return (name, outer = name) => byField.get(name) ?? byField.get(outer) ?? ofRest;
}

/** The readings of each field that the pairs hold. */
function fieldReadings(pairs: TextField[], expected: Expected, depth: number): [name: string, readings: string[]][] {
  const parts = partsIn(expected);
  return [...gather(pairs, expected, depth)].map(([name, { texts, nested }]) => {
    const field = { ...expected, schemas: schemasOfField(parts, name), spelling: undefined };
    const style = fieldOf(expected.spelling?.styles, name);
    const readings = texts.length > 0 ? valueReadings(texts, field, style) : nestedReadings(nested, field, depth + 1);
    return [name, validAmong(readings, field)];
  });
}

export function objectReadings(pairs: TextField[], expected: Expected, depth = 0): string[] {
  if (pairs.length === 0) return ["{}"];
  const fields = fieldReadings(pairs, expected, depth).map(([name, readings]) =>
    readings.map((json) => `${JSON.stringify(name)}:${json}`),
  );
  return combinations(fields).map((members) => `{${members}}`);
}

const listReadings = (items: string[][]): string[] => combinations(items).map((taken) => `[${taken}]`);

/** `size[w]=1`, or `items[0][price]=5`. */
function nestedReadings(pairs: TextField[], expected: Expected, depth: number): string[] {
  const parts = partsIn(expected);
  const types = declaredTypes(parts);
  if (!types.has("array")) return objectReadings(pairs, expected, depth);
  const byIndex = schemasOfItems(parts).map((additionalProperties) => ({ additionalProperties }));
  const items = Object.fromEntries(fieldReadings(pairs, { ...expected, schemas: byIndex }, depth));
  const lists = listReadings(Object.values(items));
  if (!types.has("object")) return lists;
  const objects = objectReadings(pairs, expected, depth);
  return Object.keys(items).every((key) => /^\d+$/.test(key)) ? [...lists, ...objects] : objects;
}

/** A path's value as the pairs that a query would have: `;id=3;id=4` holds two. */
export function pathPairs(name: string, text: string, expected: Expected): TextField[] {
  const style = fieldOf(expected.spelling?.styles, name);
  if (style === "label" && text.startsWith(".")) {
    const value = text.slice(1);
    const isMap = declaredTypes(partsOfField(partsIn(expected), name, expected.root)).has("object");
    return isMap && /^[^,.]+=/.test(value) ? fieldPairs(name, value.split(/\.(?=[^.=]+=)/)) : [[name, value]];
  }
  return style === "matrix" && text.startsWith(";") ? fieldPairs(name, text.slice(1).split(";")) : [[name, text]];
}

function fieldPairs(name: string, pieces: string[]): TextField[] {
  return pieces.map(splitPair).map(([key, value]) => [key === name ? name : `${name}[${key}]`, value]);
}

function splitPair(text: string): TextField {
  const [name = "", ...value] = text.split("=");
  return [name, value.join("=")];
}

function valueReadings(texts: string[], expected: Expected, style?: Json): string[] {
  const parts = partsIn(expected);
  const types = declaredTypes(parts);
  const item = { ...expected, schemas: schemasOfItems(parts) };
  const itemParts = partsIn(item);
  const lists = (items: string[]): string[] =>
    listReadings(items.map((text) => validAmong(scalarReadings(text, itemParts), item)));
  const [text = ""] = texts;
  if (texts.length > 1) return lists(texts);
  const scalars = scalarReadings(text, parts);
  if (!types.has("array") && !types.has("object")) return scalars;

  const parsed = tryParse(text);
  const delimiter = style === "label" && !text.includes(",") ? "." : fieldOf(DELIMITERS, String(style));
  const pieces = text === "" ? [] : text.split(String(delimiter ?? ","));
  const whole =
    isObject(parsed) || (expected.inForm && !delimiter && text !== "" && declaredTypes(itemParts).has("string"));
  const splits = [...(whole ? [[text]] : []), pieces, pieces.map((piece) => piece.trim()), [text]];
  const structured = [
    ...(Array.isArray(parsed) || (isObject(parsed) && types.has("object")) ? [text.trim()] : []),
    ...(types.has("array") ? splits.flatMap(lists) : []),
    ...(types.has("object")
      ? objectPairs(pieces).flatMap((pairs) => objectReadings(pairs, expected, MAX_NESTING))
      : []),
  ];
  if (types.has("string")) return [...scalars, ...structured];
  return [...structured, ...(types.size > 1 || structured.length === 0 ? scalars : [])];
}

/** `a=1,b=2` or `a,1,b,2`. */
function objectPairs(pieces: string[]): TextField[][] {
  const inTurn = pieces.flatMap((name, at): TextField[] => (at % 2 === 0 ? [[name, pieces[at + 1] as string]] : []));
  return [
    ...(pieces.every((piece) => piece.includes("=")) ? [pieces.map(splitPair)] : []),
    ...(pieces.length % 2 === 0 ? [inTurn] : []),
  ];
}

/** The text itself, or the JSON that it spells. Text that fits no declared type stays text, for the schema to refuse. */
function scalarReadings(text: string, parts: JsonObject[]): string[] {
  const types = declaredTypes(parts);
  const itself = JSON.stringify(text);
  const listed = parts.flatMap((part) => part.enum ?? part.const ?? []);
  const onlyText = types.size === 1 && types.has("string") && listed.every((value) => typeof value === "string");
  if (parts.length === 0 || onlyText) return [itself];
  const isFlag = types.has("boolean") && /^(true|false)$/i.test(text);
  const json = isFlag ? text.toLowerCase() : text === "" && types.has("null") ? "null" : text.trim();
  const parsed = tryParse(json);
  if (parsed === undefined || (typeof parsed === "number" && !Number.isFinite(parsed))) return [itself];
  const untyped = types.size === 0 && listed.length === 0 && declaredFields(parts).length === 0;
  if (types.has("string") || listed.includes(text) || untyped) return [itself, json];
  return parts.every((part) => TYPING_KEYWORDS.some((keyword) => keyword in part)) ? [json] : [json, itself];
}
