import type { IncomingMessage } from "node:http";
import { memoized } from "../core/collections.js";
import type { Contract } from "../core/contract/schema.js";
import { secretDigest } from "../core/draws.js";
import { utf8Text } from "../core/json.js";
import { type KeyValues, keyValuesIn, type TraceKey } from "../core/trace-keys.js";
import { decoded } from "../core/words.js";
import type { SandboxOptions } from "../sandbox/sandbox.js";
import type { TraceLabel } from "../sandbox/trace-names.js";

/** A client that puts its base URL before a `Location` of ours has the prefix twice. */
const TRACE_PREFIX = /^\/t\/([^/?]*)(?:\/t\/\1(?=\/))?/;

/** A request's path and query, without its `/t/TRACE_ID`. */
export function withoutTracePrefix(target: string): string {
  const rest = target.replace(TRACE_PREFIX, "");
  return rest.startsWith("/") ? rest : `/${rest}`;
}

export function headerOf({ headers }: IncomingMessage, name: string): string | undefined {
  return (headers[name] as string | undefined) || undefined;
}

/** The headers and query parameters in which these contracts say that a credential comes. */
const declaredPlaces = memoized((contracts: Contract[]) => ({
  headers: [...new Set(contracts.flatMap(({ auth }) => auth?.header?.toLowerCase() ?? []))],
  parameters: [...new Set(contracts.flatMap(({ auth }) => auth?.query ?? []))],
}));

/** The digests of the credentials that come where only these contracts say. */
export function declaredCredentials(request: IncomingMessage, contracts: Contract[]): string[] {
  const { headers, parameters } = declaredPlaces(contracts);
  if (headers.length + parameters.length === 0) return [];
  const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""));
  const secrets = [...headers.map((name) => headerOf(request, name)), ...parameters.map((name) => query.get(name))];
  return secrets.flatMap((secret) => (secret ? secretDigest(secret) : []));
}

/** Node reads a header as Latin-1, and most clients write UTF-8. `baggage` is that of an MCP message's `_meta`. */
export function keysOf(keys: TraceKey[], headers: IncomingMessage["headers"], baggage?: string): KeyValues {
  return keyValuesIn(keys, (name) => {
    const sent = headers[name]?.toString();
    const text = sent && (utf8Text(Buffer.from(sent, "latin1")) ?? sent);
    return name === "baggage" ? [text, baggage].join() : text;
  });
}

export function labelOf(request: IncomingMessage, { setup: { contracts }, traceKeys }: SandboxOptions): TraceLabel {
  const prefix = TRACE_PREFIX.exec(request.url ?? "")?.[1];
  const usual = [
    headerOf(request, "authorization")?.replace(/^(bearer|token|basic) +/i, ""),
    headerOf(request, "x-api-key"),
    headerOf(request, "api-key"),
  ];
  const credentials = usual.filter((secret) => secret !== undefined).map(secretDigest);
  credentials.push(...declaredCredentials(request, contracts));
  return {
    traceId: prefix === undefined ? headerOf(request, "x-trace-id") : decoded(prefix),
    credentials,
    keys: keysOf(traceKeys, request.headers),
    traceparent: headerOf(request, "traceparent"),
  };
}
