import type { Condition } from "../faults/fault.js";
import { FAULTS } from "../faults/table.js";
import type { FiredFault } from "../profile/rule.js";
import type { CallRequest } from "../wire.js";
import type { Target } from "./world.js";

// Dead tokens and sessions never end by themselves, and each costs every later call a look.
const MAX_CONDITIONS = 64;

/** What the faults of one trace have left behind: expired tokens, rate limits, outages. */
export class Conditions {
  private lasting: { cause: FiredFault; condition: Condition<Record<string, unknown>> }[] = [];

  begin(cause: FiredFault, call: CallRequest): void {
    const condition = FAULTS[cause.fault].linger?.(cause, call);
    if (condition) this.lasting = [...this.lasting, { cause, condition }].slice(-MAX_CONDITIONS);
  }

  /** The ongoing fault that refuses this call, if one does. */
  refusal(call: CallRequest, target: Target): FiredFault | undefined {
    for (const entry of this.lasting) {
      if (!target.refusedBy.has(entry.cause.rule)) continue;
      const met = entry.condition.meet(call);
      if (met === "over") this.lasting = this.lasting.filter((other) => other !== entry);
      else if (met !== "passes") return { ...entry.cause, ...met, ongoing: true };
    }
    return undefined;
  }

  renew(renewal: "tool" | "endpoint"): void {
    this.lasting = this.lasting.filter(({ condition }) => !condition.endsWith?.(renewal));
  }
}
