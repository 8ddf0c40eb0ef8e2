import { waitMs } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const timeout = defineFault({
  cause: "A gateway gives up waiting for the service",
  class: "refused",
  label: "tool-timeout-handling",
  phase: "either",
  settings: { ms: waitMs.default(5000) },
  pace: ({ ms }) => ({ delay_ms: ms }),
  replace: () => errorReply(504),
  probes: [{ tier: "other", ms: 1000, phase: "after" }],
});
