import type { Call } from "../core/trace.js";

/** A call, with nothing written twice and nothing that nearly every call has: that halves the store. */
export interface CallRow extends Pick<Call, "seq" | "at_ms" | "tool"> {
  /** The rest of the call, where it differs from `UNEVENTFUL`. A null `body` is the same text as the output. */
  record: string;
  output: string | null;
}

export const CALL_COLUMNS = "seq, at_ms, tool, record, output";

/** Part of the stored format. */
const UNEVENTFUL = `{"result": {"status": 200, "output": null}, "changes": [], "warnings": [], "faults": [],
  "delivery": {"kind": "reply", "status": 200, "headers": {"content-type": "application/json"}, "body": null, "delay_ms": 0}}`;

// JSON leaves out what is undefined.
const IN_COLUMNS = { seq: undefined, at_ms: undefined, tool: undefined };
const AS_EVER = { ...IN_COLUMNS, result: undefined, warnings: undefined, faults: undefined, delivery: undefined };

export function rowOf(call: Call): Pick<CallRow, "record" | "output"> {
  const { result, changes, faults, delivery } = call;
  const record: Record<string, unknown> = { ...call };
  if (changes.length === 0) record.changes = undefined;
  // A mock's success that nothing disturbed is its output, already spelled.
  if (
    result?.status === 200 &&
    !result.upstream &&
    faults.length === 0 &&
    delivery.kind === "reply" &&
    delivery.status === 200
  )
    return { record: JSON.stringify(Object.assign(record, AS_EVER)), output: delivery.body };

  const output = result && JSON.stringify(result.output);
  if (result) record.result = { ...result, output: null };
  if (delivery.kind === "reply" && delivery.body === output) record.delivery = { ...delivery, body: null };
  return { record: JSON.stringify(Object.assign(record, IN_COLUMNS)), output };
}

export function callOf({ record, output, ...columns }: CallRow, parse: <T>(json: string) => T): Call {
  const stored = parse<Call>(record);
  // In the order in which the engine gives the fields.
  const call: Call = Object.assign(columns, { arguments: null, via: stored.via }, parse<Call>(UNEVENTFUL), stored);
  if (call.result && output !== null) call.result.output = parse(output);
  if (call.delivery.kind === "reply") call.delivery.body ??= output ?? "";
  return call;
}
