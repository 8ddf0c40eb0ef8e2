import type { Contract, Upstream } from "../../core/contract/schema.js";
import type { Client } from "../../core/engine/answerer.js";
import type { JsonObject } from "../../core/json.js";
import type { LongIntegers } from "../../core/long-integers.js";
import type { Origin, Result } from "../../core/trace.js";
import type { CallRequest } from "../../core/wire.js";

/** A call on its way to a real service. */
export interface Outbound {
  contract: Contract;
  upstream: Upstream;
  via: CallRequest["via"];
  input: JsonObject;
  longIntegers?: LongIntegers;
  /** The client's own end-to-end ones, credentials among them. They are never recorded. */
  headers: Record<string, string>;
  client: Client;
  deadline: AbortSignal;
}

export type UpstreamReply = Pick<Result, "status" | "output"> & Omit<Origin, "took_ms">;
