import type { IncomingMessage } from "node:http";
import { secretDigest } from "../core/draws.js";
import { orUndefined } from "../core/errors.js";
import type { TraceLabel } from "../sandbox/sandbox.js";

const TRACE_PREFIX = /^\/t\/([^/?]*)/;

export function decoded(text: string): string {
  return text.includes("%") ? (orUndefined(() => decodeURIComponent(text)) ?? text) : text;
}

/** A request's path and query, without its `/t/TRACE_ID`. */
export function withoutTracePrefix(target: string): string {
  const rest = target.replace(TRACE_PREFIX, "");
  return rest.startsWith("/") ? rest : `/${rest}`;
}

export function headerOf({ headers }: IncomingMessage, name: string): string | undefined {
  return (headers[name] as string | undefined) || undefined;
}

export function labelOf(request: IncomingMessage): TraceLabel {
  const prefix = TRACE_PREFIX.exec(request.url ?? "")?.[1];
  const secrets = [
    headerOf(request, "authorization")?.replace(/^(bearer|token|basic) +/i, ""),
    headerOf(request, "x-api-key"),
    headerOf(request, "api-key"),
  ];
  return {
    traceId: prefix === undefined ? headerOf(request, "x-trace-id") : decoded(prefix),
    credentials: secrets.filter((secret) => secret !== undefined).map(secretDigest),
    traceparent: headerOf(request, "traceparent"),
  };
}
