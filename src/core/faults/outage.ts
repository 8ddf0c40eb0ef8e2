import { count, waitMs } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";
import { remainingMs } from "./window.js";

export const outage = defineFault({
  cause: "The service is down for a while",
  class: "refused",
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
  probes: [{ tier: "final", for_calls: 8 }],
  milder({ for_calls = 0 }) {
    const fewer = [Math.floor(for_calls / 2), ...(for_calls <= 10 ? [for_calls - 1] : [])];
    return fewer.filter((calls) => calls > 0).map((calls) => ({ for_calls: calls }));
  },
});
