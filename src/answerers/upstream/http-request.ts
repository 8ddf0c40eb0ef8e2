// For a call that came by name or over MCP: the request that its arguments stand for at the contract's own route.

import { DELIMITERS, mediaTypeOf, placeOf, type Route } from "../../core/contract/route.js";
import { sha256 } from "../../core/draws.js";
import { SandboxError } from "../../core/errors.js";
import { asText, fieldOf, isObject, type Json, type JsonObject, pointerTo } from "../../core/json.js";
import { exactJson, type LongIntegers, withDigits } from "../../core/long-integers.js";
import { encoded } from "../../core/words.js";

export interface HttpRequest {
  target: string;
  headers: Record<string, string>;
  body?: string | Buffer;
}

type Content = Omit<HttpRequest, "target">;

/** An argument, or a field of the one that is the whole form, and how it is spelled. */
interface Field {
  name: string;
  /** With each long integer as its digits. */
  value: Json;
  /** The value, or one item of it, as JSON. */
  json(index?: number): string;
  style?: Json;
  explode: boolean;
}

/** One field of a query or a form. Where it has several texts, a delimiter goes between them. */
type Pair = { name: string; texts: string[]; delimiter?: string; mediaType?: string };

const JSON_TYPE = "application/json";

export function jsonBody(value: Json, long?: LongIntegers): Content {
  return { headers: { "content-type": JSON_TYPE }, body: exactJson(value, long) };
}

export function requestOf(route: Route, input: JsonObject, long?: LongIntegers): HttpRequest {
  const fields = fieldsOf(input, route, long);
  const at = (place: string): Field[] => fields.filter(({ name }) => placeOf(route, name) === place);
  const query = urlEncoded(at("query").flatMap(pairsOf));
  const inBody = Object.entries(input).filter(([name]) => placeOf(route, name) === "body");
  const { headers, body } = contentOf(route, Object.fromEntries(inBody), long);
  return {
    target: pathOf(route, at("path")) + (query && `?${query}`),
    body,
    headers: { ...headers, ...headersOf(at("header")) },
  };
}

function fieldsOf(object: JsonObject, route: Route, long?: LongIntegers, holder = ""): Field[] {
  return Object.entries(object).map(([name, value]) => {
    const at = pointerTo(holder, name);
    const json = (index?: number): string =>
      index !== undefined && Array.isArray(value)
        ? exactJson(value[index] as Json, long, pointerTo(at, index))
        : exactJson(value, long, at);
    const explode = route.explode?.includes(name) ?? false;
    return { name, value: withDigits(value, long, at), json, style: fieldOf(route.styles, name), explode };
  });
}

/** The items of a list, the names and values of an object, or the one value. */
function piecesOf(value: Json): string[] {
  return (isObject(value) ? Object.entries(value).flat() : [value].flat()).map(asText);
}

function delimiterOf({ style }: Field): string | undefined {
  return fieldOf(DELIMITERS, String(style)) as string | undefined;
}

/** In a path or a header, as RFC 6570 spells it. */
function inline(field: Field, encode: (text: string) => string): string {
  const { name, value, style, explode } = field;
  if (style === "json") return encode(field.json());
  const named = explode && isObject(value);
  const pieces = named
    ? Object.entries(value).map((entry) => entry.map(asText).map(encode).join("="))
    : piecesOf(value).map(encode);
  const lead = style === "label" ? "." : style !== "matrix" ? "" : named ? ";" : `;${name}=`;
  const delimiter = delimiterOf(field) ?? ",";
  return lead + pieces.join(explode && lead ? lead : delimiter === "," ? delimiter : encode(delimiter));
}

function pathOf(route: Route, fields: Field[]): string {
  const path = route.path.replace(/\{([^{}]+)\}/g, (_, name: string) => {
    const field = fields.find((one) => one.name === name);
    return field ? inline(field, encoded) : "";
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

function headersOf(fields: Field[]): Record<string, string> {
  const headers = fields.map((field): [string, string] => [field.name.toLowerCase(), inline(field, String)]);
  if (headers.some(([, value]) => !/^[\t -~]*$/.test(value))) {
    throw new SandboxError(
      "bad_header_argument",
      "An argument that travels as a header must be plain ASCII text on one line.",
      400,
    );
  }
  return Object.fromEntries(headers);
}

/** `a[b]=1`. A list is `a[0]=1` where it is numbered, and else repeats its name. */
function bracketed(name: string, value: Json, numbered: boolean): Pair[] {
  if (!isObject(value) && !(numbered && Array.isArray(value)))
    return piecesOf(value).map((text) => ({ name, texts: [text] }));
  return Object.entries(value).flatMap(([key, inner]) => bracketed(`${name}[${key}]`, inner, numbered));
}

function pairsOf(field: Field): Pair[] {
  const { name, value, style, explode } = field;
  const delimiter = delimiterOf(field);
  const asJson = (index?: number): Pair => ({ name, texts: [field.json(index)], mediaType: JSON_TYPE });
  if (delimiter) return [{ name, texts: piecesOf(value), delimiter }];
  if (style === "json" && typeof value === "object" && value !== null) return [asJson()];
  if (explode && isObject(value)) return Object.entries(value).flatMap(([key, inner]) => bracketed(key, inner, false));
  if (style !== "deep" && Array.isArray(value) && value.some(isObject)) return value.map((_, index) => asJson(index));
  return bracketed(name, value, style === "deep");
}

/** A comma between items stays as it is, which is how a service tells it from one inside an item. */
function urlEncoded(pairs: Pair[]): string {
  const encode = (text: string): string => String(new URLSearchParams({ "": text })).slice(1);
  const joined = ({ texts, delimiter = "," }: Pair): string => texts.map(encode).join(encodeURI(delimiter));
  return pairs.map((pair) => `${encode(pair.name)}=${joined(pair)}`).join("&");
}

/** A file is its text, and has its field's name. */
function multipart(pairs: Pair[], { files }: Route, mediaType: string): Content {
  const parts = pairs.map(({ name, texts, delimiter, mediaType: own }) => {
    const quoted = `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
    const file = fieldOf(files, name) ?? fieldOf(files, name.replace(/\[.*/s, ""));
    const type = file ?? own;
    const head = `Content-Disposition: form-data; name=${quoted}${file ? `; filename=${quoted}` : ""}\r\n`;
    return `${head}${type ? `Content-Type: ${type}\r\n` : ""}\r\n${texts.join(delimiter)}\r\n`;
  });
  // No text can hold its own digest.
  const boundary = sha256(parts.join("")).slice(0, 32);
  const body = `${parts.map((part) => `--${boundary}\r\n${part}`).join("")}--${boundary}--\r\n`;
  return { headers: { "content-type": `${mediaType}; boundary=${boundary}` }, body };
}

function contentOf(route: Route, fields: JsonObject, long?: LongIntegers): Content {
  const value = route.body === undefined ? fields : fieldOf(fields, route.body);
  const mayBeEmpty = ["POST", "PUT", "PATCH"].includes(route.method) && !route.optional_body;
  if (value === undefined || (Object.keys(fields).length === 0 && !mayBeEmpty)) return { headers: {} };
  const at = route.body === undefined ? "" : pointerTo("", route.body);
  const declared = mediaTypeOf(route);
  const typed = (mediaType: string, body: string): Content => ({ headers: { "content-type": mediaType }, body });

  if (declared && /^multipart\/|urlencoded/i.test(declared) && isObject(value)) {
    const pairs = fieldsOf(value, route, long, at).flatMap(pairsOf);
    return /^multipart/i.test(declared) ? multipart(pairs, route, declared) : typed(declared, urlEncoded(pairs));
  }
  if (typeof value === "string" && !/[/+]json\b(?!-)/i.test(route.content_type ?? ""))
    return typed(route.content_type ?? "text/plain; charset=utf-8", value);
  return typed(route.content_type ?? JSON_TYPE, exactJson(value, long, at));
}
