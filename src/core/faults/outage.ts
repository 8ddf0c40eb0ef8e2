import * as z from "zod";
import { WRITTEN_ERROR } from "../contract/error-format.js";
import { count } from "../fields.js";
import { BODILESS, errorReply } from "../replies.js";
import { defineFault } from "./fault.js";
import { MAX_WINDOW_S, remainingMs, TOO_LONG } from "./window.js";

export const outage = defineFault({
  cause: "The service is down for a while",
  class: "refused",
  phase: "before",
  layer: "result",
  settings: {
    ms: z
      .number()
      .min(0)
      .max(MAX_WINDOW_S * 1000, TOO_LONG)
      .optional(),
    for_calls: count.optional(),
    status: z
      .int()
      .min(200)
      .max(599)
      .refine((status) => !BODILESS.includes(status), "must be a status that has a body")
      .optional(),
    message: z.string().optional(),
    ...WRITTEN_ERROR,
  },
  check: ({ ms, for_calls }) => (ms !== undefined && for_calls ? "give ms or for_calls, not both" : undefined),
  resolve: (settings) => (settings.ms === undefined ? { for_calls: 3, ...settings } : settings),
  replace: ({ status = 503, message }) =>
    status < 400 ? { ...errorReply(503, message), status, disguised: true } : errorReply(status, message),
  linger({ ms, for_calls = 0 }, first) {
    let refused = 1;
    return {
      meet: (call) => ((ms === undefined ? refused++ < for_calls : remainingMs(first, ms, call) > 0) ? {} : "over"),
    };
  },
  probes: [{ tier: "final", for_calls: 8 }],
  milder({ for_calls = 0 }) {
    const fewer = [Math.floor(for_calls / 2), ...(for_calls <= 10 ? [for_calls - 1] : [])];
    return fewer.filter((calls) => calls > 0).map((calls) => ({ for_calls: calls }));
  },
});
