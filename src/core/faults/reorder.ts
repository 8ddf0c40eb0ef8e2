import { waitMs } from "../fields.js";
import { defineFault } from "./fault.js";

export const reorder = defineFault({
  cause: "Replies overtake each other",
  class: "slow",
  phase: "after",
  settings: { ms: waitMs.default(1000) },
  pace: ({ ms }) => ({ hold_ms: ms }),
  probes: [{ tier: "other" }],
});
