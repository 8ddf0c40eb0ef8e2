import { logLacks } from "../call-kinds.js";
import { sha256 } from "../draws.js";
import { canonical } from "../json.js";
import type { Call, CallEnding } from "../trace.js";

const DIGEST_CHARS = 16;

export function endingOf(call: Call): CallEnding {
  const { delivery, invalid, sandbox_error, took_effect = false } = call;
  const [refusal, said] = [invalid ?? sandbox_error, saidIn(call)];
  return {
    delivered: String(delivery.kind === "reply" ? delivery.status : delivery.kind),
    ...(refusal && { refusal }),
    took_effect: logLacks(call, "effect") ? null : took_effect,
    ...(said !== undefined && { digest: sha256(said).slice(0, DIGEST_CHARS) }),
  };
}

/** An error's body may hold the time of day, so the tool's own words stand for it. A masked body is not the one that was sent. */
function saidIn(call: Call): string | undefined {
  const { delivery, result } = call;
  if (delivery.kind !== "reply" || call.masked || logLacks(call, "output")) return undefined;
  if (delivery.status < 400 && !delivery.disguised) return String(delivery.body);
  return result && !delivery.layer && !delivery.disguised ? canonical(result.output) : undefined;
}

export function outcomeText({ delivered, refusal, took_effect }: CallEnding): string {
  return `${delivered}${refusal ? ` (${refusal})` : took_effect ? " (took effect)" : ""}`;
}

export function sameOutcome(recorded: CallEnding, live: CallEnding): boolean {
  const sameEffect = recorded.took_effect === null || recorded.took_effect === live.took_effect;
  return recorded.delivered === live.delivered && recorded.refusal === live.refusal && sameEffect;
}
