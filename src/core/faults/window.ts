import type { CallRequest } from "../wire.js";

// A client's timer can fire a little early, and one that waited as it was told must get through.
const TIMER_SLACK_MS = 10;

/** What is left, when `call` arrives, of a window that opened with `first`. */
export function remainingMs(first: CallRequest, windowMs: number, call: CallRequest): number {
  return first.at_ms + windowMs - TIMER_SLACK_MS - call.at_ms;
}
