import * as z from "zod";
import { messageOf, SandboxError } from "../errors.js";
import { anyJson, unlessThrows } from "../fields.js";
import { asText, isObject, type Json, type JsonObject, mapStrings } from "../json.js";
import { REVISION } from "../revision.js";
import { compileExpression, type Expression } from "./expression.js";

/** Any JSON whose strings and keys may hold `${…}`. What an expression gives is data: it is never read for `${…}` again. */
export function compileTemplate(template: Json, roots?: readonly string[], revision = REVISION): Expression {
  if (typeof template === "string") return compileText(template, roots);
  if (!JSON.stringify(template).includes("${")) return () => template;
  if (Array.isArray(template)) {
    const items = template.map((item) => compileTemplate(item, roots, revision));
    return (scope) => items.map((item) => item(scope));
  }
  const fields = Object.entries(template as JsonObject).map(
    ([name, value]) => [name, compileTemplate(value, roots, revision)] as const,
  );
  if (revision > 1 && hasTemplatedKey(template)) {
    const named = fields.map(([name, value]) => [compileText(name, roots), value] as const);
    return (scope) => Object.fromEntries(named.map(([name, value]) => [keyFrom(name(scope)), value(scope)]));
  }
  return (scope) => {
    // Filling a copy keeps the keys' order, and a `__proto__` key a plain field.
    const filled = { ...(template as JsonObject) };
    for (const [name, value] of fields) filled[name] = value(scope);
    return filled;
  };
}

export function hasTemplatedKey(template: Json | undefined): boolean {
  return isObject(template) && Object.keys(template).some((name) => name.includes("${"));
}

function keyFrom(value: Json): string {
  if (typeof value !== "object") return String(value);
  throw new SandboxError("bad_expression", `An expression in a key gave ${JSON.stringify(value)}, which is not text.`);
}

function compileText(text: string, roots?: readonly string[]): Expression {
  const parts = split(text, roots);
  const [only] = parts;
  if (parts.length === 1 && typeof only === "function") {
    // A copy, since the lists in the state go on changing.
    return (scope) => mapStrings(only(scope), (same) => same);
  }
  return (scope) =>
    parts.reduce<string>((text, part) => text + (typeof part === "string" ? part : asText(part(scope))), "");
}

function split(text: string, roots?: readonly string[]): (string | Expression)[] {
  const parts: (string | Expression)[] = [];
  let from = 0;
  for (let open = text.indexOf("${"); open >= 0; open = text.indexOf("${", from)) {
    const escaped = open > from && text[open - 1] === "\\";
    const close = escaped ? open + 1 : closingBrace(text, open + 2);
    parts.push(text.slice(from, escaped ? open - 1 : open));
    parts.push(escaped ? "${" : compileExpression(text.slice(open + 2, close).trim(), roots, true));
    from = close + 1;
  }
  return [...parts, text.slice(from)].filter((part) => part !== "");
}

function closingBrace(text: string, from: number): number {
  let depth = 0;
  let quote = "";
  for (let at = from; at < text.length; at++) {
    const char = text.charAt(at);
    if (quote) {
      if (char === "\\") at++;
      else if (char === quote) quote = "";
    } else if ("'\"`".includes(char)) quote = char;
    else if (char === "{") depth++;
    else if (char === "}" && depth-- === 0) return at;
  }
  throw new Error('a "${" is never closed. Add the "}", or write \\${ for the characters themselves');
}

/** Data as a template that gives just that data. */
export function literalTemplate(data: Json): Json {
  if (Array.isArray(data)) return data.map(literalTemplate);
  if (isObject(data)) return Object.fromEntries(Object.entries(data).map((field) => field.map(literalTemplate)));
  if (typeof data !== "string") return data;
  return data.replaceAll("${", () => "\\${").replace(/(?<=\{\{\s*(input|state))\./g, () => "${'.'}");
}

export const expressionSchema: z.ZodString = z
  .string()
  .superRefine(unlessThrows((source) => compileExpression(source)));

function checkText(text: string, roots?: readonly string[]): void {
  // Other mock servers write `{{…}}`, which here would be served as it stands.
  const [found, expression] = /\{\{\s*((?:input|state)\.[\w.]+)\s*\}\}/.exec(text) ?? [];
  if (found) throw new Error(`${found} would be sent as it stands. Write \${${expression}}`);
  split(text, roots);
}

type Mistake = { path: (string | number)[]; message: string };

/** Each bad string, or else each bad key, at its own place. */
function mistakesIn(
  value: Json,
  among: "strings" | "keys",
  roots?: readonly string[],
  path: Mistake["path"] = [],
): Mistake[] {
  const text = among === "keys" ? path.at(-1) : value;
  try {
    if (typeof text === "string") checkText(text, roots);
  } catch (error) {
    return [{ path, message: messageOf(error) }];
  }
  const inner = Array.isArray(value) ? [...value.entries()] : Object.entries(isObject(value) ? value : {});
  return inner.flatMap(([step, child]) => mistakesIn(child, among, roots, [...path, step]));
}

export function badKeys(template: Json): Mistake[] {
  return mistakesIn(template, "keys");
}

export function templateSchemaOver(roots?: readonly string[]): z.ZodType<Json, Json> {
  return anyJson.superRefine((template, context) => {
    for (const mistake of mistakesIn(template, "strings", roots)) context.addIssue({ code: "custom", ...mistake });
  });
}

export const templateSchema: z.ZodType<Json, Json> = templateSchemaOver();
