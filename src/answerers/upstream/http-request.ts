// For a call that came by name or over MCP: the request that its arguments stand for at the contract's own route.

import { DELIMITERS, placeOf, type Route } from "../../core/contract/route.js";
import { SandboxError } from "../../core/errors.js";
import { asText, fieldOf, isObject, type Json, type JsonObject, pointerTo } from "../../core/json.js";
import { exactJson, type LongIntegers, withDigits } from "../../core/long-integers.js";

export interface HttpRequest {
  target: string;
  headers: Record<string, string>;
  body?: string | Buffer | URLSearchParams;
}

type Content = Omit<HttpRequest, "target">;
type Field = [name: string, value: Json];

export function jsonBody(value: Json, long?: LongIntegers, at?: string): Content {
  return { headers: { "content-type": "application/json" }, body: exactJson(value, long, at) };
}

export function requestOf(route: Route, given: JsonObject, long?: LongIntegers): HttpRequest {
  const input = withDigits(given, long) as JsonObject;
  const at = (place: string, among = input): Field[] =>
    Object.entries(among).filter(([name]) => placeOf(route, name) === place);
  const query = String(formOf(at("query"), route));
  const { headers, body } = contentOf(route, at("body", route.form ? input : given), long);
  return {
    target: pathOf(route, input) + (query && `?${query}`),
    body,
    headers: { ...headers, ...headersOf(at("header")) },
  };
}

/** The items of a list, the names and values of an object, or the one value. */
function piecesOf(value: Json): string[] {
  return (isObject(value) ? Object.entries(value).flat() : [value].flat()).map(asText);
}

function pathOf(route: Route, input: JsonObject): string {
  const path = route.path.replace(/\{([^{}]+)\}/g, (_, name: string) => {
    const style = fieldOf(route.styles, name);
    const pieces = piecesOf(input[name] ?? null).map((piece) => encodeURIComponent(piece.toWellFormed()));
    const lead = style === "label" ? "." : style === "matrix" ? `;${name}=` : "";
    return lead + pieces.join(encodeURI(String(fieldOf(DELIMITERS, String(style)) ?? ",")));
  });
  if (/\/\.\.?(\/|$)|\/\//.test(path) || (path.endsWith("/") && !route.path.endsWith("/"))) {
    throw new SandboxError(
      "bad_path_argument",
      `An argument in ${route.path} is missing, empty, "." or "..", and the call would reach another route.`,
      400,
    );
  }
  return path;
}

function formOf(fields: Field[], { styles }: Route): URLSearchParams {
  const pairsOf = ([name, value]: Field): [string, string][] => {
    const delimiter = fieldOf(DELIMITERS, String(fieldOf(styles, name)));
    if (delimiter) return [[name, piecesOf(value).join(String(delimiter))]];
    if (isObject(value)) return Object.entries(value).flatMap(([key, field]) => pairsOf([`${name}[${key}]`, field]));
    return piecesOf(value).map((piece) => [name, piece]);
  };
  return new URLSearchParams(fields.flatMap(pairsOf));
}

function contentOf(route: Route, fields: Field[], long?: LongIntegers): Content {
  if (fields.length === 0 && (route.body !== undefined || !["POST", "PUT", "PATCH"].includes(route.method)))
    return { headers: {} };
  const value = route.body === undefined ? Object.fromEntries(fields) : (fields[0] as Field)[1];
  if (typeof value === "string") return { headers: { "content-type": "text/plain; charset=utf-8" }, body: value };
  return route.form && isObject(value)
    ? { headers: {}, body: formOf(Object.entries(value), route) }
    : jsonBody(value, long, route.body && pointerTo("", route.body));
}

function headersOf(fields: Field[]): Record<string, string> {
  const headers = fields.map(([name, value]): [string, string] => [name.toLowerCase(), piecesOf(value).join(",")]);
  if (headers.some(([, value]) => !/^[\t -~]*$/.test(value))) {
    throw new SandboxError(
      "bad_header_argument",
      "An argument that travels as a header must be plain ASCII text on one line.",
      400,
    );
  }
  return Object.fromEntries(headers);
}
