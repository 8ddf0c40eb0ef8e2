import type { VNode } from "preact";
import type { Call } from "../../core/trace.js";
import { CallDetails } from "../../views/call-details.js";
import { isUnanswered } from "../../views/call-facts.js";
import { Pending, useView } from "../shell/live.js";

function OpenedCall({ id, seq }: { id: string; seq: number }): VNode {
  const { data, error } = useView<Call>("call", { id, seq }, { once: true });
  return data ? <CallDetails call={data} /> : <Pending error={error} />;
}

/** Rows come without their bodies, which may be megabytes. This fetches them for a row that is opened, and again once its answer has come. */
export function detailsIn(traceId: string): (call: Call) => VNode {
  return (call) => <OpenedCall key={`${call.seq} ${isUnanswered(call)}`} id={traceId} seq={call.seq} />;
}
