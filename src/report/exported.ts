// What the exports for other tools share.
import { replaces } from "../core/engine/disturb.js";
import type { Call, TraceDocument } from "../core/trace.js";
import type { AttemptDocument } from "../evidence/documents.js";

/** An attempt that never started has no trace, and a trace from `serve` or from a file has no verdict. */
export interface Exported {
  trace?: TraceDocument;
  attempt?: AttemptDocument;
  runId?: string;
}

/** Why no readable success reached the client: a status, `hang`, `reset`, or the fault that spoiled a 200. */
export function failureOf({ delivery, faults }: Call): string | undefined {
  if (delivery.kind !== "reply") return delivery.kind;
  return delivery.status >= 400 ? String(delivery.status) : faults.find(replaces)?.fault;
}
