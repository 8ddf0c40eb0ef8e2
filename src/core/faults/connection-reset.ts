import { defineFault } from "./fault.js";

export const connectionReset = defineFault({
  phase: "either",
  settings: {},
  replace: () => ({ kind: "reset" }),
});
