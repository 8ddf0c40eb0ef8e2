import { messageOf, SandboxError } from "../core/errors.js";
import type { Observer } from "../sandbox/sandbox.js";
import { StoreError } from "../store/database.js";

/** Whatever went wrong, as a marked refusal. No trace records it, so the log does. */
export function asRefusal(error: unknown, observer: Observer): SandboxError {
  const refusal = error instanceof SandboxError ? error : ownFailure(error);
  observer.notice(`refused a request (${refusal.code}): ${refusal.message}`, refusal.code);
  return refusal;
}

function ownFailure(error: unknown): SandboxError {
  if (error instanceof StoreError)
    return new SandboxError("store_failed", `The sandbox could not use its store: ${error.message}`, 503);
  return new SandboxError("internal", `The sandbox failed: ${messageOf(error)}`);
}
