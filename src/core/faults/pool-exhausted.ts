import { waitMs } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const poolExhausted = defineFault({
  phase: "before",
  layer: "result",
  settings: { ms: waitMs.default(1000) },
  pace: ({ ms }) => ({ delay_ms: ms }),
  replace: ({ ms }) => errorReply(503, `No connection became free in the pool within ${ms} ms`),
});
