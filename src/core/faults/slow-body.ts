import { waitMs } from "../fields.js";
import { defineFault } from "./fault.js";

export const slowBody = defineFault({
  phase: "after",
  settings: { ms: waitMs.default(2000) },
  pace: ({ ms }) => ({ drip_ms: ms }),
});
