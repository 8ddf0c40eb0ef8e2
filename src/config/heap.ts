import { getHeapStatistics } from "node:v8";

/** V8 counts its space for new objects into the limit, though nothing can be kept there. */
const NEW_SPACE_BYTES = 48 * 2 ** 20;

export const HEAP_BYTES = getHeapStatistics().heap_size_limit - NEW_SPACE_BYTES;
/** Whoever holds a whole trace makes something more of it. */
export const MAX_TRACE_BYTES = HEAP_BYTES / 3;

export const MORE_HEAP = "give Node more memory, as with NODE_OPTIONS=--max-old-space-size=8192";

/** Node aborts when its heap is full, so work that grows with its input asks first. */
export function freeHeapBytes(): number {
  return HEAP_BYTES - getHeapStatistics().used_heap_size;
}
