import { waitMs } from "../fields.js";
import { defineFault } from "./fault.js";

export const slowBody = defineFault({
  cause: "The network is slow",
  class: "slow",
  phase: "after",
  settings: { ms: waitMs.default(2000) },
  pace: ({ ms }) => ({ drip_ms: ms }),
  probes: [{ tier: "other" }],
});
