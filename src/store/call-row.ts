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
  // A mock's reply that nothing disturbed is its output, already spelled.
  const plain = delivery.kind === "reply" && call.faults.length === 0 && !result.upstream && delivery.body;
  const output = plain || JSON.stringify(result.output);
  const rest: Record<string, unknown> = { ...call };
  rest.result = { ...result, output: null };
  if (delivery.kind === "reply" && delivery.body === output) rest.delivery = { ...delivery, body: null };
  return { record: JSON.stringify(rest), output };
}

export function callOf({ record, output }: CallRow, parse: <T>(json: string) => T): Call {
  const call = parse<Call>(record);
  if (!call.result || output === null) return call;
  call.result.output = parse(output);
  if (call.delivery.kind === "reply") call.delivery.body ??= output;
  return call;
}
