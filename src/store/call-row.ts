import type { Call } from "../core/trace.js";

/** Most replies are just their output, and writing that twice would double the store. */
export interface CallRow {
  /** The call without its output, and without its body where that is the same text. */
  record: string;
  output: string | null;
}

export function rowOf(call: Call): CallRow {
  const { result, delivery } = call;
  if (!result) return { record: JSON.stringify(call), output: null };
  const output = JSON.stringify(result.output);
  const repeats = delivery.kind === "reply" && delivery.body === output;
  const rest = {
    ...call,
    result: { ...result, output: null },
    delivery: repeats ? { ...delivery, body: null } : delivery,
  };
  return { record: JSON.stringify(rest), output };
}

export function callOf({ record, output }: CallRow, parse: <T>(json: string) => T): Call {
  const call = parse<Call>(record);
  if (!call.result || output === null) return call;
  call.result.output = parse(output);
  if (call.delivery.kind === "reply") call.delivery.body ??= output;
  return call;
}
