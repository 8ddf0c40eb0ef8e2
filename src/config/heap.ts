import { getHeapStatistics } from "node:v8";

/** V8 counts its space for new objects into the limit, though nothing can be kept there. */
const NEW_SPACE_BYTES = 48 * 2 ** 20;

export const MORE_HEAP = "give Node more memory, as with NODE_OPTIONS=--max-old-space-size=8192";

/** Node aborts when its heap is full, so work that grows with its input asks first. */
export function freeHeapBytes(): number {
  const { heap_size_limit, used_heap_size } = getHeapStatistics();
  return heap_size_limit - NEW_SPACE_BYTES - used_heap_size;
}
