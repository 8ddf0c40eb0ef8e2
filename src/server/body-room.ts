// A body's bytes lie outside the heap, but its value is in there while the call waits for a long check or an answerer.
import { BYTES_A_CHAR, MAX_RESIDENT_BYTES } from "../sandbox/memory.js";
import { Latch, pause } from "../sandbox/waits.js";

export const LARGE_BODY_BYTES = 2 ** 16;

/** Large bodies take turns, in the order in which they came, once those under way would fill a share of the heap. */
export class BodyRoom {
  private usedBytes = 0;
  private readonly waiting = new Set<{ bytes: number; entered: Latch }>();

  constructor(private readonly maxBytes = MAX_RESIDENT_BYTES / BYTES_A_CHAR) {}

  /** Gives the function that frees the room again, or nothing where the patience ends or the client leaves first. */
  async take(bytes: number, patienceMs: number, gone: AbortSignal): Promise<(() => void) | undefined> {
    const body = { bytes, entered: new Latch() };
    this.waiting.add(body);
    this.letIn();
    await pause(patienceMs, gone, body.entered.opened);
    if (this.waiting.delete(body)) return void this.letIn();
    return () => {
      this.usedBytes -= body.bytes;
      body.bytes = 0;
      this.letIn();
    };
  }

  /** One that is larger than all the room goes in alone. */
  private letIn(): void {
    for (const body of this.waiting) {
      if (this.usedBytes > 0 && this.usedBytes + body.bytes > this.maxBytes) return;
      this.waiting.delete(body);
      this.usedBytes += body.bytes;
      body.entered.open();
    }
  }
}
