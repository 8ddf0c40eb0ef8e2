import type { Contract, Upstream } from "../../core/contract/schema.js";
import type { JsonObject } from "../../core/json.js";
import type { Origin, Result } from "../../core/trace.js";

/** A call on its way to a real service. */
export interface Outbound {
  contract: Contract;
  upstream: Upstream;
  input: JsonObject;
  /** The client's own, credentials among them. They are never recorded. */
  headers: Record<string, string>;
  /** The request as it came by the contract's own route. */
  asSent?: { target: string; body: Buffer; contentType?: string };
  deadline: AbortSignal;
}

export type UpstreamReply = Pick<Result, "status" | "output"> & Omit<Origin, "took_ms">;
