import { waitMs } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const poolExhausted = defineFault({
  cause: "The service has no free connection",
  class: "refused",
  phase: "before",
  layer: "result",
  settings: { ms: waitMs.default(1000) },
  pace: ({ ms }) => ({ delay_ms: ms }),
  replace: ({ ms }) => errorReply(503, `No connection became free in the pool within ${ms} ms`),
  probes: [{ tier: "other" }],
});
