import protobuf from "protobufjs";
import { orUndefined } from "../core/errors.js";
import { requestOf, type Span } from "../report/otlp/wire.js";

// The fields that we use, under the numbers that OTLP gives them.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Request { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
  message Scope { string name = 1; }
  message Span {
    bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5; int32 kind = 6;
    fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; repeated Event events = 11; Status status = 15;
  }
  message Event { fixed64 timeUnixNano = 1; string name = 2; repeated KeyValue attributes = 3; }
  message Status { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value { string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4; }
  }
  message Response { PartialSuccess partialSuccess = 1; }
  message PartialSuccess { int64 rejectedSpans = 1; string errorMessage = 2; }
`);

export function encodeRequest(spans: Span[]): Uint8Array {
  const type = root.lookupType("Request");
  const withBytes = spans.map(({ traceId, spanId, parentSpanId = "", ...rest }) => ({
    ...rest,
    traceId: Buffer.from(traceId, "hex"),
    spanId: Buffer.from(spanId, "hex"),
    parentSpanId: Buffer.from(parentSpanId, "hex"),
  }));
  return type.encode(type.fromObject(requestOf(withBytes))).finish();
}

/** In its JSON form, or nothing where it is something else. */
export function decodeResponse(bytes: Uint8Array): unknown {
  return orUndefined(() => root.lookupType("Response").decode(bytes).toJSON());
}
