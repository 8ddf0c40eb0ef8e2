import { count, waitMs } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";
import { remainingMs } from "./window.js";

export const outage = defineFault({
  phase: "before",
  layer: "result",
  settings: { ms: waitMs.optional(), for_calls: count.optional() },
  check: ({ ms, for_calls }) => (ms !== undefined && for_calls ? "give ms or for_calls, not both" : undefined),
  resolve: ({ ms, for_calls = 3 }) => (ms === undefined ? { for_calls } : { ms }),
  replace: () => errorReply(503),
  linger({ ms, for_calls = 0 }, first) {
    let refused = 1;
    return {
      meet: (call) => ((ms === undefined ? refused++ < for_calls : remainingMs(first, ms, call) > 0) ? {} : "over"),
    };
  },
});
