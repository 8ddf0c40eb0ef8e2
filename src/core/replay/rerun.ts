import { isUnanswered } from "../call-kinds.js";
import { asOneCall, type Precedent, TOO_SLOW } from "../contract/budget.js";
import type { Engine, Waiting } from "../engine/engine.js";
import { SandboxError } from "../errors.js";
import { asText, fieldOf, tryParse } from "../json.js";
import type { Call } from "../trace.js";
import { ownFaults } from "./pins.js";

/** Puts a recorded call through the engine again, with its own faults. An outside answer comes from the record. */
export function rerun(engine: Engine, recorded: Call): Call {
  const call = readmit(engine, recorded);
  return "finish" in call ? finishAsRecorded(call, recorded) : call;
}

/** The first half of that. */
export function readmit(engine: Engine, recorded: Call): Call | Waiting {
  return asOneCall(() => admitAgain(engine, recorded), precedentOf(recorded));
}

function admitAgain(engine: Engine, recorded: Call): Call | Waiting {
  const { result, changes, warnings, faults, delivery, ...rest } = recorded;
  const { invalid, sandbox_error, took_effect, repeat_of, twin_seq, mismatch, ...request } = rest;
  if (recorded.masked) {
    if (isUnanswered(recorded)) return engine.waitAsRecorded(request, ownFaults(recorded));
    engine.takeAsRecorded(recorded, ownFaults(recorded));
    return recorded;
  }
  // A call that the sandbox failed on records no faults, though one may have been the cause: it draws them again.
  return engine.call(request, { faults: sandbox_error && !isUnanswered(recorded) ? undefined : ownFaults(recorded) });
}

export function finishAsRecorded({ finish }: Waiting, recorded: Call): Call {
  const { result, changes } = recorded;
  const answer = result ? { result, changes: changes.filter(({ by }) => !by) } : refusalIn(recorded);
  return asOneCall(() => finish(answer), precedentOf(recorded));
}

function precedentOf(recorded: Call): Precedent {
  return recorded.sandbox_error === TOO_SLOW ? { refusal: refusalIn(recorded).message } : "ended";
}

function refusalIn({ delivery, sandbox_error = "not_recorded" }: Call): SandboxError {
  const { body = "", status = 502 } = delivery.kind === "reply" ? delivery : {};
  return new SandboxError(sandbox_error, asText(fieldOf(tryParse(body), "detail")), status);
}
