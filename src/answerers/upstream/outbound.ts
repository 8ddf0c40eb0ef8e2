import type { Contract, Upstream } from "../../core/contract/schema.js";
import type { Client } from "../../core/engine/answerer.js";
import type { JsonObject } from "../../core/json.js";
import type { LongIntegers } from "../../core/long-integers.js";
import type { FiredFault } from "../../core/profile/rule.js";
import type { Origin, Result } from "../../core/trace.js";
import type { CallRequest } from "../../core/wire.js";

const DEFAULT_TIMEOUT_MS = 30_000;

/** A real service, and the client on whose behalf it is asked. */
export interface Contact {
  contract: Contract;
  upstream: Upstream;
  /** The client's own end-to-end ones, credentials among them. They are never recorded. */
  headers: Record<string, string>;
  client: Client;
  deadline: AbortSignal;
}

/** A call on its way to a real service. */
export interface Outbound extends Contact {
  via: CallRequest["via"];
  input: JsonObject;
  longIntegers?: LongIntegers;
  /** Those that will disturb the answer. */
  faults: FiredFault[];
}

export function timeoutOf({ timeout_ms = DEFAULT_TIMEOUT_MS }: Upstream): number {
  return timeout_ms;
}

export type UpstreamReply = Pick<Result, "status" | "output"> & Omit<Origin, "took_ms">;
