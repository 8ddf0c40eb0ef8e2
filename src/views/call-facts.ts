// What a call's row says, the same in the terminal and on a page.
import type { Call } from "../core/trace.js";

/** It is still with a real service, a model or a wrapped function, or was when its trace ended. */
export function isUnanswered({ sandbox_error }: Call): boolean {
  return sandbox_error === "unanswered";
}

/** An error that came with the status of a success. */
export function isDisguised({ delivery }: Call): boolean {
  return delivery.kind === "reply" && delivery.disguised === true;
}

/** The tool answered, and a fault put something else in the place of that. */
export function lostItsReply(call: Call): boolean {
  return call.result !== null && (call.delivery.layer !== undefined || isDisguised(call));
}
