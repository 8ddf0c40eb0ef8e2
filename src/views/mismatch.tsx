import type { VNode } from "preact";
import type { Mismatch } from "../core/trace.js";
import { Value } from "./value.js";

/** Why a recording had no reply for a request to the model. */
export function RequestMismatch({ twin_seq, pointer, recorded = "", replayed = "" }: Mismatch): VNode {
  if (pointer === undefined) return <p>Recorded call {twin_seq} asked the same, and has no whole reply.</p>;
  return (
    <>
      <p>
        The request differs from recorded call {twin_seq} {pointer && "at"} <code>{pointer}</code>
      </p>
      <div class="values">
        <Value label="Recorded" value={recorded} />
        <Value label="Replayed" value={replayed} />
      </div>
    </>
  );
}
