// As much of OTLP's trace request as we send, in its JSON encoding.
type AnyValue = { stringValue: string } | { boolValue: boolean } | { intValue: string } | { doubleValue: number };

export interface KeyValue {
  key: string;
  value: AnyValue;
}

export interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  attributes: KeyValue[];
  events: { timeUnixNano: string; name: string; attributes: KeyValue[] }[];
  status: { code?: number; message?: string };
}

export const INTERNAL = 1;
export const CLIENT = 3;
export const STATUS_ERROR = 2;

export type Attributes = Record<string, string | number | boolean | { doubleValue: number } | null | undefined>;

/** What is unknown is left out. A number is an integer. */
export function keyValues(attributes: Attributes): KeyValue[] {
  return Object.entries(attributes).flatMap(([key, value]): KeyValue[] => {
    if (value === null || value === undefined) return [];
    // Half a surrogate pair is not UTF-8, and a receiver refuses the whole request for it.
    if (typeof value === "string") return [{ key, value: { stringValue: value.toWellFormed() } }];
    if (typeof value === "boolean") return [{ key, value: { boolValue: value } }];
    return [{ key, value: typeof value === "number" ? { intValue: BigInt(Math.round(value)).toString() } : value }];
  });
}

export function requestOf<Encoded>(spans: Encoded[]): object {
  const resource = { attributes: keyValues({ "service.name": "toolquake" }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "toolquake" }, spans }] }] };
}
