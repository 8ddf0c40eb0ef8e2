import { messageOf, SandboxError } from "../core/errors.js";
import type { Observer } from "../sandbox/sandbox.js";

/** Whatever went wrong, as a marked refusal. No trace records it, so the log does. */
export function asRefusal(error: unknown, observer: Observer): SandboxError {
  const refusal =
    error instanceof SandboxError ? error : new SandboxError("internal", `The sandbox failed: ${messageOf(error)}`);
  observer.notice(`refused a request (${refusal.code}): ${refusal.message}`, refusal.code);
  return refusal;
}
