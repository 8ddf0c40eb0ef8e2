import { defineFault } from "./fault.js";

export const connectionReset = defineFault({
  cause: "The connection drops",
  class: "refused",
  phase: "either",
  replace: () => ({ kind: "reset" }),
  probes: [{ tier: "basic", phase: "after" }, { tier: "other" }],
});
