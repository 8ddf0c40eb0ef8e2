// Users filter their trackers by these labels, so none may be renamed.

import { type Cause, classOf } from "../../checks/cause.js";
import { builtInCheck } from "../../checks/table.js";
import type { FaultClass } from "../../core/faults/fault.js";
import { FAULTS } from "../../core/faults/table.js";
import type { Call } from "../../core/trace.js";

const BY_CLASS: Record<FaultClass, string> = {
  refused: "tool-error-handling",
  lost_reply: "lost-reply-handling",
  hang: "tool-timeout-handling",
  slow: "tool-timeout-handling",
  unparsable: "malformed-response-handling",
  wrong_result: "wrong-result-ignored",
  expiry: "token-refresh-missing",
  rate_limit: "rate-limit-handling",
  state_change: "state-change-ignored",
};

export function labelsOf({ check_id, tool, fault_class }: Cause, calls: readonly Call[]): string[] {
  const faults = calls
    .flatMap((call) => (call.tool === tool ? call.faults : []))
    .filter((fired) => !fired.no_effect && classOf(fired, check_id) === fault_class);
  const labels = [
    "toolquake",
    builtInCheck(check_id)?.label,
    ...faults.map(({ fault }) => FAULTS[fault].label ?? (fault_class && BY_CLASS[fault_class])),
  ];
  return [...new Set(labels.filter((label) => typeof label === "string"))];
}
