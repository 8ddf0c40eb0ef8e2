import type { CallRequest } from "../wire.js";

/** The sandbox does not wait a window out itself, so it may be far longer than a delay. */
export const MAX_WINDOW_S = 31 * 86_400;
export const TOO_LONG = "is over the limit of 31 days";

// A client's timer can fire a little early, and one that waited as it was told must get through.
const TIMER_SLACK_MS = 10;

/** What is left, when `call` arrives, of a window that opened with `first`. */
export function remainingMs(first: CallRequest, windowMs: number, call: CallRequest): number {
  return first.at_ms + windowMs - TIMER_SLACK_MS - call.at_ms;
}
