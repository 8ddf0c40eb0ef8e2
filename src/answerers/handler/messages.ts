// What passes between the sandbox and a process that runs handlers, as lines of JSON on descriptor 3. `worker.py` speaks it too.
import type { Json, JsonObject } from "../../core/json.js";
import type { Change } from "../../core/trace.js";

/** The process keeps one starting state and some traces' changes to it, so that a call sends only what is new. */
export interface HandlerCall {
  file: string;
  name: string;
  input: Json;
  id: string;
  now: string;
  /** Where it differs from the last. */
  start?: JsonObject;
  /** Under this number it keeps the trace's state. */
  slot: number;
  /** `changes` are to the starting state, and not to that in the slot. */
  anew: boolean;
  changes: Change[];
}

/** A `line` alone comes first, and says where the function begins. */
export interface HandlerMessage {
  output?: Json;
  changes?: Change[];
  failed?: { status: number; message?: string };
  error?: string;
  line?: number;
}
