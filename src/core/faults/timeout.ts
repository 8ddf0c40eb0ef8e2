import { waitMs } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const timeout = defineFault({
  phase: "either",
  settings: { ms: waitMs.default(5000) },
  pace: ({ ms }) => ({ delay_ms: ms }),
  replace: () => errorReply(504),
});
