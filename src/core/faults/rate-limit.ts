import * as z from "zod";
import { MAX_WAIT_S } from "../limits.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";
import { remainingMs } from "./window.js";

export const rateLimit = defineFault({
  cause: "The client has made too many calls",
  class: "rate_limit",
  phase: "before",
  layer: "result",
  settings: { retry_after_s: z.number().positive().max(MAX_WAIT_S, "is over the limit of 10 minutes").default(1) },
  replace: ({ retry_after_s }) => errorReply(429, undefined, { "retry-after": String(Math.ceil(retry_after_s)) }),
  linger: ({ retry_after_s }, first) => ({
    meet(call) {
      const leftMs = remainingMs(first, retry_after_s * 1000, call);
      return leftMs > 0 ? { retry_after_s: Math.ceil(leftMs / 1000) } : "over";
    },
  }),
  probes: [{ tier: "basic" }],
  milder: ({ retry_after_s }) => (retry_after_s > 1 ? [{ retry_after_s: 1 }] : []),
});
