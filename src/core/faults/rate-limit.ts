import * as z from "zod";
import { WRITTEN_ERROR } from "../contract/error-format.js";
import { errorStatus } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";
import { MAX_WINDOW_S, remainingMs, TOO_LONG } from "./window.js";

export const rateLimit = defineFault({
  cause: "The client has made too many calls",
  class: "rate_limit",
  phase: "before",
  layer: "result",
  settings: {
    retry_after_s: z.number().positive().max(MAX_WINDOW_S, TOO_LONG).default(1),
    status: errorStatus.optional(),
    message: z.string().optional(),
    ...WRITTEN_ERROR,
  },
  replace: ({ retry_after_s, status = 429, message }) =>
    errorReply(status, message, { "retry-after": String(Math.ceil(retry_after_s)) }),
  linger: ({ retry_after_s }, first) => ({
    meet(call) {
      const leftMs = remainingMs(first, retry_after_s * 1000, call);
      return leftMs > 0 ? { retry_after_s: Math.ceil(leftMs / 1000) } : "over";
    },
  }),
  probes: [{ tier: "basic" }],
  milder: ({ retry_after_s }) => (retry_after_s > 1 ? [{ retry_after_s: 1 }] : []),
});
