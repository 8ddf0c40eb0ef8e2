// Queries, paths, headers and forms carry only text. The schema says what it stands for, in any of OpenAPI's styles.

import { cached } from "../../core/collections.js";
import { DELIMITERS, type Route } from "../../core/contract/route.js";
import { declaredFields, declaredTypes, partsOfField, partsOfItems } from "../../core/contract/schema-parts.js";
import { fieldOf, isObject, type Json, type JsonObject, tryParse } from "../../core/json.js";

export type TextField = [name: string, text: string];
type Gathered = { texts: string[]; nested: TextField[] };

/** What describes a value, and how it was sent. */
export interface Expected {
  parts: JsonObject[];
  root: JsonObject;
  styles?: Route["styles"];
  /** A form repeats a field for each item, so a comma in its text is only a comma. */
  inForm?: boolean;
}

const MAX_NESTING = 8;

/** Gathers repeated names (`tag=a&tag=b`, `tag[]=a`), `filter[size]=2`, and an object's fields that came on their own. */
export function typedFields(pairs: TextField[], expected: Expected, depth = 0): JsonObject {
  const { parts, root, styles, inForm } = expected;
  const declared = new Set(declaredFields(parts));
  const inner = (name: string): Expected => ({ parts: partsOfField(parts, name, root), root, inForm });
  const owners = new Map(
    [...declared].flatMap((owner) => declaredFields(inner(owner).parts).map((field) => [field, owner])),
  );
  const gathered = new Map<string, Gathered>();
  const slot = (name: string): Gathered => cached(gathered, name, () => ({ texts: [], nested: [] }));

  for (const [given, text] of pairs) {
    const name = declared.has(given) ? given : given.replace(/\[\]$/, "");
    const [, outer, key, rest] = /^([^[]+)\[([^\]]+)\](.*)$/s.exec(name) ?? [];
    const owner = owners.get(name);
    if (declared.has(name) || depth >= MAX_NESTING) slot(name).texts.push(text);
    else if (outer !== undefined && inner(outer).parts.length > 0) slot(outer).nested.push([`${key}${rest}`, text]);
    else if (owner !== undefined) slot(owner).nested.push([name, text]);
    else slot(name).texts.push(text);
  }
  const fields = [...gathered].map(([name, { texts, nested }]) => {
    const field = inner(name);
    if (texts.length > 0) return [name, typed(texts, field, fieldOf(DELIMITERS, String(fieldOf(styles, name))))];
    if (!declaredTypes(field.parts).has("array")) return [name, typedFields(nested, field, depth + 1)];
    // `items[0][price]=5`
    const byIndex = [{ additionalProperties: { anyOf: partsOfItems(field.parts, root) } }];
    return [name, Object.values(typedFields(nested, { ...field, parts: byIndex }, depth + 1))];
  });
  return Object.fromEntries(fields);
}

/** A path's value as the pairs that a query would have: `;id=3;id=4` and `.3.4` both hold two. */
export function pathPairs(name: string, text: string, { parts, root, styles }: Expected): TextField[] {
  const style = fieldOf(styles, name);
  const types = declaredTypes(partsOfField(parts, name, root));
  if (style === "label" && text.startsWith(".")) {
    const value = text.slice(1);
    if (types.has("object") && /^[^,.]+=/.test(value)) return fieldPairs(name, value.split(/\.(?=[^.=]+=)/));
    return [[name, types.has("array") && !value.includes(",") ? value.replaceAll(".", ",") : value]];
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

/** Text that does not fit stays text, for the schema to refuse. */
function typed(texts: string[], expected: Expected, delimiter?: Json): Json {
  const types = declaredTypes(expected.parts);
  const [text = ""] = texts;
  if (texts.length === 1 && (types.has("string") || !(types.has("array") || types.has("object"))))
    return scalar(text, expected.parts);
  const parsed = tryParse(text);
  if (texts.length === 1 && (Array.isArray(parsed) || (isObject(parsed) && types.has("object")))) return parsed;

  const pieces = text === "" ? [] : text.split(String(delimiter ?? ","));
  if (texts.length === 1 && !types.has("array")) {
    const pairs = objectPairs(pieces);
    return pairs ? typedFields(pairs, expected, MAX_NESTING) : text;
  }
  const parts = partsOfItems(expected.parts, expected.root);
  const whole =
    isObject(parsed) || (expected.inForm && !delimiter && text !== "" && declaredTypes(parts).has("string"));
  return (texts.length > 1 || whole ? texts : pieces).map((item) => scalar(item, parts));
}

/** `a=1,b=2` or `a,1,b,2`. */
function objectPairs(pieces: string[]): TextField[] | undefined {
  if (pieces.every((piece) => piece.includes("="))) return pieces.map(splitPair);
  if (pieces.length % 2 === 1) return undefined;
  return pieces.flatMap((name, at): TextField[] => (at % 2 === 0 ? [[name, pieces[at + 1] as string]] : []));
}

function scalar(text: string, parts: JsonObject[]): Json {
  const types = declaredTypes(parts);
  const listed = parts.flatMap((part) => part.enum ?? part.const ?? []);
  if (types.has("string") || listed.includes(text)) return text;
  if (types.size === 0 && listed.length === 0 && declaredFields(parts).length === 0) return text;
  if (types.has("boolean") && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  const parsed = tryParse(text);
  return parsed === undefined || (typeof parsed === "number" && !Number.isFinite(parsed)) ? text : parsed;
}
