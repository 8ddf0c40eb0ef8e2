import type { Contract } from "../core/contract/schema.js";
import type { Json } from "../core/json.js";

/** Checks count their own steps. */
export function inTime<T>(_contract: Contract | undefined, _value: Json, work: () => T): T {
  return work();
}
