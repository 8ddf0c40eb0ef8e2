import { writes } from "../contract/schema.js";
import { defineFault } from "./fault.js";

export const staleRead = defineFault({
  phase: "after",
  settings: {},
  suits: ({ contract }) => !writes(contract),
  stale: true,
});
