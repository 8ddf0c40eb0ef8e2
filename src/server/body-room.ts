// A body's bytes lie outside the heap, but its value is in there until the call has ended, which may take minutes.

import { SandboxError } from "../core/errors.js";
import { BYTES_A_CHAR, MAX_RESIDENT_BYTES } from "../sandbox/memory.js";

/** A smaller body never waits. */
export const LARGE_BODY_BYTES = 2 ** 16;

const PATIENCE_MS = 30_000;
const NO_ROOM = new SandboxError(
  "too_many_large_calls",
  "This call has waited 30 s for other large calls to end. Send fewer at a time, or give Node more memory.",
  503,
);

/** Large bodies take turns, in the order in which they came, once those under way would fill a share of the heap. */
export class BodyRoom {
  private usedBytes = 0;
  private readonly waiting = new Set<{ bytes: number; enter(): void }>();

  constructor(
    private readonly maxBytes = MAX_RESIDENT_BYTES / BYTES_A_CHAR,
    private readonly patienceMs = PATIENCE_MS,
  ) {}

  /** Gives the function that frees the room again. */
  take(bytes: number): Promise<() => void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.waiting.delete(body);
        this.letIn();
        reject(NO_ROOM);
      }, this.patienceMs).unref();
      const free = (): void => {
        this.usedBytes -= bytes;
        this.letIn();
      };
      const enter = (): void => {
        clearTimeout(timer);
        resolve(free);
      };
      const body = { bytes, enter };
      this.waiting.add(body);
      this.letIn();
    });
  }

  /** One that is larger than all the room goes in alone. */
  private letIn(): void {
    for (const body of this.waiting) {
      if (this.usedBytes > 0 && this.usedBytes + body.bytes > this.maxBytes) return;
      this.waiting.delete(body);
      this.usedBytes += body.bytes;
      body.enter();
    }
  }
}
