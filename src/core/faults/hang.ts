import { defineFault } from "./fault.js";

export const hang = defineFault({
  cause: "The service never answers",
  class: "hang",
  phase: "either",
  replace: () => ({ kind: "hang" }),
  probes: [{ tier: "basic" }, { tier: "other", phase: "after" }],
});
