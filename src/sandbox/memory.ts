// What traces hold in memory is estimated from the length of its JSON, and bounded by the heap that Node was given.
import { HEAP_BYTES, MAX_TRACE_BYTES, MORE_HEAP } from "../config/heap.js";
import { isModelCall } from "../core/call-kinds.js";
import { idempotencyKeyOf } from "../core/engine/idempotency.js";
import type { World } from "../core/engine/world.js";
import { SandboxError } from "../core/errors.js";
import { endingOf } from "../core/replay/ending.js";
import { type Call, originOf, type Pin, type TraceDocument } from "../core/trace.js";
import type { TraceStore } from "../store/traces.js";

export const BYTES_A_CHAR = 4;
const BYTES_A_CALL = 200;

export const MAX_RESIDENT_BYTES = Math.min(HEAP_BYTES / 4, 2 ** 29);

export function bytesOf(value: unknown): number {
  return value === undefined ? 0 : JSON.stringify(value).length * BYTES_A_CHAR;
}

/** What the engine holds on to after this call: its changes, a result under an idempotency key, or a model's request. */
export function heldBytes(call: Call, world: World): number {
  if (isModelCall(call)) return BYTES_A_CALL + bytesOf(call.arguments);
  const target = call.result && !call.repeat_of && world.target(call.tool);
  const isKept = target && !target.real && idempotencyKeyOf(target.contract, call) !== undefined;
  let bytes = BYTES_A_CALL + (isKept ? bytesOf([call.arguments, call.result]) : 0);
  // For handlers every change is kept, and otherwise only the latest state.
  for (const { before, after } of call.changes)
    bytes += bytesOf(after) + (world.sharesState ? 1 : -1) * bytesOf(before);
  return bytes;
}

/** A replay makes a mock's reply anew, so it needs only those that came from outside. */
export function withoutMockReply(call: Call): Call & Pick<Pin, "ending"> {
  const { result, delivery } = call;
  if (!result || originOf(result) || delivery.kind !== "reply") return call;
  return { ...call, result: { ...result, output: null }, delivery: { ...delivery, body: "" }, ending: endingOf(call) };
}

/** All that a replay needs of a stored trace. */
export function readReplayable(store: TraceStore, traceId: string): Promise<TraceDocument | undefined> {
  return readWithinMemory(store, traceId, withoutMockReply);
}

/** A whole trace, with what `keep` leaves of each call. One that would fill the heap is refused. */
export function readWithinMemory(
  store: TraceStore,
  traceId: string,
  keep = (call: Call): Call => call,
): Promise<TraceDocument | undefined> {
  let bytes = 0;
  return store.read(traceId, (call) => {
    const kept = keep(call);
    bytes += bytesOf(kept);
    if (bytes <= MAX_TRACE_BYTES) return kept;
    throw new SandboxError("trace_too_large", `For this the trace must fit in memory: ${MORE_HEAP}.`, 413);
  });
}
