import { writes } from "../core/contract/schema.js";
import type { Answerer } from "../core/engine/answerer.js";
import type { World } from "../core/engine/world.js";
import { type JsonObject, sameJson } from "../core/json.js";
import { referenceOf } from "../core/replay/reference.js";
import { type Closing, type ReferenceCall, succeeded, type TraceDocument } from "../core/trace.js";

/** What a runner knows or wants at the end of an attempt. */
export interface ClosingRequest {
  /** Of a real service. */
  state?: JsonObject;
  same_state_as?: ReferenceCall[];
}

/** A replay has no real service and may have no handlers, so it falls back on the trace that it replays. */
export async function closingOf(
  trace: TraceDocument,
  { state, same_state_as }: ClosingRequest,
  sandbox: { world: World; answerer: Answerer; original?: TraceDocument },
): Promise<Closing> {
  const { world, answerer, original } = sandbox;
  const recorded = original?.closing ?? {};
  const reference = same_state_as && (await referenceOf(trace, same_state_as, world, answerer));
  const madeEveryWrite = trace.divergence?.missing.every(({ twin_seq, tool }) => {
    const contract = world.target(tool)?.contract;
    return !(contract && writes(contract) && succeeded(original?.calls[twin_seq - 1]?.result ?? null));
  });
  return {
    state: state ?? (recorded.state === undefined || madeEveryWrite ? recorded.state : null),
    reference: reference?.error && sameJson(recorded.reference?.calls, same_state_as) ? recorded.reference : reference,
  };
}
