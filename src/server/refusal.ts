import type { SandboxError } from "../core/errors.js";
import type { Observer } from "../sandbox/sandbox.js";
import { ownFailure } from "../store/database.js";

/** No trace records such a refusal, so the log does. */
export function asRefusal(error: unknown, observer: Observer): SandboxError {
  const refusal = ownFailure(error);
  observer.notice(`refused a request (${refusal.code}): ${refusal.message}`, refusal.code);
  return refusal;
}
