import { setTimeout as sleep } from "node:timers/promises";
import { sourceOf } from "../core/contract/source.js";
import { type Call, originOf } from "../core/trace.js";
import type { Database } from "./database.js";

/** A call, with nothing written twice and nothing that nearly every call has: that halves the store. */
interface CallRow extends Pick<Call, "seq" | "at_ms" | "tool"> {
  /** The rest of the call, where it differs from `UNEVENTFUL`. A null `body` is the same text as the result. */
  record: string;
  output: string | null;
}

export const TRACE_KEY = "(SELECT key FROM traces WHERE trace_id = ?)";
export const CALL_BYTES = "octet_length(record) + coalesce(octet_length(output), 0)";
export const LAST_SEQ = "(SELECT coalesce(max(seq), 0) FROM calls WHERE trace = traces.key)";
export const LAST_CALL_MS = `unixepoch(traces.started_at, 'subsec') * 1000
  + coalesce((SELECT at_ms FROM calls WHERE trace = traces.key ORDER BY seq DESC LIMIT 1), 0)`;

const MAX_SEQ = Number.MAX_SAFE_INTEGER;
const PAGE_CALLS = 200;
const PAGE_BYTES = 2 ** 20;
const SLICE_MS = 20;

/** Part of the stored format. */
const UNEVENTFUL = `{"result": {"status": 200, "output": null}, "changes": [], "warnings": [], "faults": [],
  "delivery": {"kind": "reply", "status": 200, "headers": {"content-type": "application/json"}, "body": null, "delay_ms": 0}}`;

/** JSON leaves out what is undefined. Each field is named, so that a new one cannot be forgotten. */
type Rest = Record<Exclude<keyof Call, "seq" | "at_ms">, unknown>;

/** `faults` repeats what lists and filters need. */
export type StoredCall = CallRow & { faults: string | null };

export function rowOf(call: Call): StoredCall {
  const { result, changes, warnings, faults, delivery } = call;
  const body = delivery.kind === "reply" ? delivery.body : undefined;
  // A mock's success that nothing disturbed is its output, already spelled.
  const uneventful =
    result?.status === 200 &&
    !sourceOf(result) &&
    !result.declared &&
    faults.length === 0 &&
    delivery.kind === "reply" &&
    delivery.status === 200;
  const output = uneventful ? delivery.body : result && JSON.stringify(result.output);
  const rest: Rest = {
    // An unknown tool's name may be any text, and a column ends it at a NUL.
    tool: call.invalid && call.tool,
    arguments: call.arguments,
    long_integers: call.long_integers,
    via: call.via,
    writes: call.writes,
    route: call.route,
    repeats: call.repeats,
    credential: call.credential,
    idempotency_key: call.idempotency_key,
    session: call.session,
    unreadable: call.unreadable,
    result: uneventful ? undefined : result && { ...result, output: null },
    changes: changes.length > 0 ? changes : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
    faults: faults.length > 0 ? faults : undefined,
    delivery: uneventful
      ? undefined
      : body === (originOf(result)?.exact ?? output)
        ? { ...delivery, body: null }
        : delivery,
    invalid: call.invalid,
    sandbox_error: call.sandbox_error,
    twin_seq: call.twin_seq,
    mismatch: call.mismatch,
    repeat_of: call.repeat_of,
    took_effect: call.took_effect,
    masked: call.masked,
    logged: call.logged,
  };
  const names = faults.length > 0 ? faults.map(({ fault }) => fault).join(" ") : null;
  return { seq: call.seq, at_ms: call.at_ms, tool: call.tool, faults: names, record: JSON.stringify(rest), output };
}

/** Calls `first` to `last` of a trace. Without `outputs`, a result's output is null and a plain reply's body empty. */
export async function readCalls(
  db: Database,
  traceId: string,
  first: number,
  last: number,
  outputs = true,
): Promise<Call[]> {
  const sql = `SELECT seq, at_ms, tool, record, ${outputs ? "" : "NULL AS"} output FROM calls
               WHERE trace = ${TRACE_KEY} AND seq BETWEEN ? AND ? ORDER BY seq`;
  return (await db.all<CallRow>(sql, traceId, first, last)).map((row) => callOf(row, db));
}

/** The same in order, holding a megabyte or so at a time. Other work goes on meanwhile, however slow the reader is. */
export async function* eachCall(
  db: Database,
  traceId: string,
  first = 1,
  last = MAX_SEQ,
  outputs = true,
): AsyncGenerator<Call> {
  const sql = `SELECT seq, ${outputs ? CALL_BYTES : "octet_length(record)"} AS bytes FROM calls
               WHERE trace = ${TRACE_KEY} AND seq BETWEEN ? AND ? ORDER BY seq LIMIT ${PAGE_CALLS}`;
  let restedMs = performance.now();
  for (let from = first, more = true; more; ) {
    const sizes = await db.all<{ seq: number; bytes: number }>(sql, traceId, from, last);
    more = sizes.length === PAGE_CALLS;
    let pageBytes = 0;
    for (const [index, { seq, bytes }] of sizes.entries()) {
      pageBytes += bytes;
      if (pageBytes < PAGE_BYTES && index + 1 < sizes.length) continue;
      for (const call of await readCalls(db, traceId, from, seq, outputs)) {
        if (performance.now() - restedMs > SLICE_MS) {
          // An immediate would come before the calls that have arrived.
          await sleep();
          restedMs = performance.now();
        }
        yield call;
      }
      [from, pageBytes] = [seq + 1, 0];
    }
  }
}

export async function allCalls(db: Database, traceId: string, keep = (call: Call): Call => call): Promise<Call[]> {
  const calls = [];
  for await (const call of eachCall(db, traceId)) calls.push(keep(call));
  return calls;
}

function callOf({ record, output, ...columns }: CallRow, db: Database): Call {
  const stored = db.parse<Call>(record);
  // In the order in which the engine gives the fields.
  const call: Call = Object.assign(columns, { arguments: null, via: stored.via }, db.parse<Call>(UNEVENTFUL), stored);
  if (call.result && output !== null) call.result.output = db.parse(output);
  if (call.delivery.kind === "reply") call.delivery.body ??= originOf(call.result)?.exact ?? output ?? "";
  return call;
}
