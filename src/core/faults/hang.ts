import { defineFault } from "./fault.js";

export const hang = defineFault({
  phase: "either",
  settings: {},
  replace: () => ({ kind: "hang" }),
});
