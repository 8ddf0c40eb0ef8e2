import * as z from "zod";
import { anyJson, unlessThrows } from "../fields.js";
import { asText, isObject, type Json, type JsonObject, mapStrings } from "../json.js";
import { compileExpression, type Expression } from "./expression.js";

/** Any JSON whose strings may hold `${…}`. What an expression gives is data: it is never read for `${…}` again. */
export function compileTemplate(template: Json, roots?: readonly string[]): Expression {
  if (typeof template === "string") return compileText(template, roots);
  if (!JSON.stringify(template).includes("${")) return () => template;
  if (Array.isArray(template)) {
    const items = template.map((item) => compileTemplate(item, roots));
    return (scope) => items.map((item) => item(scope));
  }
  const fields = Object.entries(template as JsonObject).map(
    ([name, value]) => [name, compileTemplate(value, roots)] as const,
  );
  return (scope) => {
    // Filling a copy keeps the keys' order, and a `__proto__` key a plain field.
    const filled = { ...(template as JsonObject) };
    for (const [name, value] of fields) filled[name] = value(scope);
    return filled;
  };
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
    parts.push(escaped ? "${" : compileExpression(text.slice(open + 2, close).trim(), roots));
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
  return mapStrings(data, (text) =>
    text.replaceAll("${", () => "\\${").replace(/(?<=\{\{\s*(input|state))\./g, () => "${'.'}"),
  );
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

/** Reports each bad string at its own place. */
export function templateSchemaOver(roots?: readonly string[]): z.ZodType<Json, Json> {
  const check = unlessThrows((text: string) => checkText(text, roots));
  return anyJson.superRefine((template, context) => {
    const visit = (value: Json, path: (string | number)[]): void => {
      if (Array.isArray(value)) for (const [index, item] of value.entries()) visit(item, [...path, index]);
      else if (isObject(value)) for (const [name, field] of Object.entries(value)) visit(field, [...path, name]);
      else if (typeof value === "string") check(value, context, path);
    };
    visit(template, []);
  });
}

export const templateSchema: z.ZodType<Json, Json> = templateSchemaOver();
