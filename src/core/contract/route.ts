import * as z from "zod";
import { choice, mapping, oneOrMore } from "../fields.js";
import { HEADER_NAME } from "../replies.js";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] as const;
const STYLES = ["comma", "space", "pipe", "tab", "label", "matrix", "deep", "json"] as const;
export const DELIMITERS: Record<string, string> = { comma: ",", space: " ", pipe: "|", tab: "\t" };
/** The argument for a body that was sent with none of the contract's fields, which would else look like no body at all. */
export const SENT_BODY = "request body";
/** Stands for the trace's own address in a mock's links, since the engine does not know it. */
export const MOCK_ORIGIN = "http://mock.invalid";
/** Stands for a query's credential in an address that is recorded. */
export const OWN_KEY = "{key}";
/** The headers of a reply that hold addresses. */
export const ADDRESS_HEADER = /(^|-)location$|^link$/;
/** The agent's port answers these itself. */
const RESERVED = /^\/(mcp|healthz|openapi\.json|oauth\/token|tools|t\/[^/]+\/.*)$/;
export const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+( *;[ -~]*)?$/;

const mediaType = z.string().regex(MEDIA_TYPE, "must be a media type, such as image/png");

/** A tool's own HTTP route. An argument is in the path, else where it is listed, else in the body (or the query, for GET). */
export const routeSchema = mapping({
  method: choice("method", METHODS),
  path: z
    .string()
    .regex(/^\/([^{}?#\s]|\{[^{}/]+\})*$/, "must start with / and hold no query, as in /v1/orders/{order_id}")
    .refine(
      (path) => !/\/(:\w+|<[\w:]+>)(\/|$)/.test(path),
      "takes its arguments in braces, as in /v1/orders/{order_id}",
    )
    .refine(
      (path) => !RESERVED.test(path),
      "is a route that the sandbox answers itself. Put it under a prefix, such as /v1",
    ),
  status: z.int().min(200).max(299).optional(),
  query: oneOrMore(z.string()).optional(),
  /** Arguments that travel as the header of the same name. */
  headers: oneOrMore(z.string().regex(HEADER_NAME, "must be a header's name")).optional(),
  /** The one argument that is the whole body, for a body that is a list or whose fields clash with other arguments. */
  body: z.string().optional(),
  /** The API takes a form. Either encoding is read; this is what is advertised and sent upstream. */
  form: z.boolean().optional(),
  /** The body's media type, where it is not plain JSON, a URL-encoded form or, for a string, plain text. */
  content_type: mediaType.optional(),
  /** The fields of a multipart form that are files, each with its media type. */
  files: z.record(z.string(), mediaType).optional(),
  /** A call with none of the body's fields sends no body, rather than an empty one. */
  optional_body: z.boolean().optional(),
  /** How an argument is spelled outside JSON, where that is not the default for its place. */
  styles: z.record(z.string(), choice("style", STYLES)).optional(),
  /** Arguments whose fields or items each stand alone: `w=1&h=2` in a query, `w=1,h=2` or `;id=1;id=2` in a path. */
  explode: oneOrMore(z.string()).optional(),
});

export type Route = z.output<typeof routeSchema>;

export function pathArguments(path: string): string[] {
  return [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => name as string);
}

/** Equal for two routes that no request could tell apart. */
export function routeKey({ method, path }: Route): string {
  return `${method} ${path.replace(/\{[^{}]+\}/g, "{}").replace(/(.)\/$/, "$1")}`;
}

export function placeOf(route: Route, argument: string): "path" | "query" | "header" | "body" {
  if (pathArguments(route.path).includes(argument)) return "path";
  if (route.headers?.includes(argument)) return "header";
  if (route.query?.includes(argument)) return "query";
  if (route.body !== undefined) return argument === route.body ? "body" : "query";
  return ["POST", "PUT", "PATCH"].includes(route.method) || route.query ? "body" : "query";
}

/** Nothing where the body's value decides: a string is plain text, and anything else JSON. */
export function mediaTypeOf({ content_type, files, form }: Route): string | undefined {
  return content_type ?? (files ? "multipart/form-data" : form ? "application/x-www-form-urlencoded" : undefined);
}
