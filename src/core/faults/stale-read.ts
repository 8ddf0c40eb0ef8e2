import { writes } from "../contract/schema.js";
import { defineFault } from "./fault.js";

export const staleRead = defineFault({
  cause: "A cache or a replica is behind",
  class: "wrong_result",
  phase: "after",
  suits: ({ contract }) => !writes(contract),
  stale: true,
  probes: [{ tier: "other" }],
});
