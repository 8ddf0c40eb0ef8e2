import type { TraceStore } from "../../store/traces.js";
import { json, unknown } from "./requests.js";

export async function traceResponse(store: TraceStore, traceId: string): Promise<Response> {
  return json((await store.read(traceId)) ?? unknown("trace", traceId));
}
