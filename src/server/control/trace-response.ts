import { documentPieces } from "../../core/replay/streamed.js";
import { streamStored } from "../../store/streamed-trace.js";
import type { TraceStore } from "../../store/traces.js";
import { unknown } from "./requests.js";
import { textStream } from "./text-stream.js";

export async function traceResponse(store: TraceStore, traceId: string): Promise<Response> {
  const trace = (await streamStored(store, traceId)) ?? unknown("trace", traceId);
  return new Response(textStream(documentPieces(trace)), { headers: { "content-type": "application/json" } });
}
