import { isModelCall } from "../call-kinds.js";
import { listViolations, type Violation } from "../contract/json-schema.js";
import { BUILT_IN_TOOLS } from "../contract/schema.js";
import { wordingOf } from "../contract/tool.js";
import { asSandboxError, SandboxError } from "../errors.js";
import { BODY_TOO_LARGE, MAX_JSON_DEPTH } from "../limits.js";
import { nearest } from "../nearest.js";
import { modelRefusal, problemReply, refusalReply } from "../replies.js";
import type { Call } from "../trace.js";
import type { CallRequest, Reply } from "../wire.js";
import { inShapeOf, type Occasion } from "./error-shape.js";
import type { KeptResults } from "./idempotency.js";
import { allowedMethods } from "./routes.js";
import type { Target, World } from "./world.js";

/** The record of a call that got no further than this reply. */
function turnedAway(request: CallRequest, reply: Reply, why: Pick<Call, "invalid" | "sandbox_error">): Call {
  return {
    ...request,
    result: null,
    changes: [],
    warnings: [],
    faults: [],
    delivery: { ...reply, delay_ms: 0 },
    ...why,
  };
}

export function refusedCall(request: CallRequest, error: SandboxError): Call {
  const reply = isModelCall(request) ? modelRefusal(error) : refusalReply(error);
  return turnedAway(request, reply, { sandbox_error: error.code });
}

/** The tool that a good call is for, or the finished record of a bad one. */
export function screen(request: CallRequest, world: World, kept: KeptResults, occasion: () => Occasion): Target | Call {
  const target = world.targetOf(request);
  const invalid = (why: Call["invalid"], reply: Reply, { errorFormats } = target ?? world): Call =>
    turnedAway(request, inShapeOf(errorFormats, reply, occasion(), why), { invalid: why });

  if (request.unreadable === "too_large") return refusedCall(request, BODY_TOO_LARGE);
  if (request.unreadable === "too_deep") {
    const detail = `The arguments are nested over the limit of ${MAX_JSON_DEPTH} deep.`;
    return refusedCall(request, new SandboxError("json_too_deep", detail, 400));
  }
  const allowed = !target && request.via === "route" && world.revision > 1 ? allowedMethods(world, request.tool) : [];
  if (allowed.length > 0) {
    const reply = problemReply(405, `There is no ${request.tool}. That path takes ${allowed.join(", ")}.`);
    return invalid("unknown_tool", { ...reply, headers: { ...reply.headers, allow: allowed.join(", ") } });
  }
  if (!target || (BUILT_IN_TOOLS.includes(request.tool) && request.via === "http")) {
    const guess = nearest(request.tool, world.toolNames);
    const detail = `There is no tool "${request.tool}".${guess ? ` The nearest is "${guess}".` : ""}`;
    return invalid("unknown_tool", problemReply(404, detail));
  }
  if (request.unreadable) {
    return invalid("not_json", problemReply(400, "The body is not JSON. Send the arguments as one JSON object."));
  }
  let errors: Violation[];
  try {
    errors = target.checkInput(request.arguments);
  } catch (error) {
    return refusedCall(request, asSandboxError(error));
  }
  if (errors.length > 0) {
    const detail = `The arguments do not fit the schema of ${request.tool}: ${listViolations(errors)}.`;
    return invalid("bad_arguments", problemReply(422, detail, { errors }));
  }
  const earlier = kept.find(target.contract, request);
  if (earlier && earlier.wording !== wordingOf(target.contract, request.arguments)) {
    const detail = "This idempotency key has been used with other arguments. Use a new key for a new request.";
    return invalid("key_reused", problemReply(422, detail, { errors: [{ pointer: "", message: detail }] }));
  }
  return target;
}
