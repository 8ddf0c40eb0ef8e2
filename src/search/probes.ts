// The faults that `explore` tries at a call. They come from the fault table and the call's contract, and nothing else.
import { compileTool } from "../core/contract/tool.js";
import { FAULTS } from "../core/faults/table.js";
import { sameJson } from "../core/json.js";
import { ruleSchema } from "../core/profile/rule.js";
import { succeeded } from "../core/trace.js";
import { type Blow, blowOf } from "./plan.js";
import type { RecordedCall } from "./recording.js";

export interface Probes {
  /** One of each class. */
  basic: Blow[];
  /** Refusals that no retry gets past, or that pose as a result. Only they show how an agent gives up. */
  final: Blow[];
  other: Blow[];
}

function blows(...written: object[]): Blow[] {
  return written.map((rule) => ruleSchema.parse(rule)).map((rule) => blowOf(rule, rule.scope));
}

const BEFORE_RESULTS = blows(
  { fault: "connection_reset", phase: "after" },
  { fault: "error", status: 503 },
  { fault: "truncated_json", drop_chars: 20 },
);
const RESULTS = blows(
  { fault: "partial_result" },
  { fault: "empty_result" },
  { fault: "schema_drift", change: "drop_field" },
  { fault: "schema_drift", change: "retype" },
  { fault: "schema_drift", change: "add_field" },
  { fault: "clock_skew" },
  { fault: "oversized_result" },
);
// Those that make the agent wait come last, since they cost the most time.
const AFTER_RESULTS = blows({ fault: "token_expiry", scope: "*" }, { fault: "rate_limit" }, { fault: "hang" });
const FINAL = blows({ fault: "outage", for_calls: 8 }, { fault: "error_in_200" });
const OTHER = blows(
  { fault: "connection_reset" },
  { fault: "error", status: 500, phase: "after" },
  { fault: "html_error" },
  { fault: "html_error", status: 200 },
  { fault: "text_error" },
  { fault: "empty_body" },
  { fault: "stale_read" },
  { fault: "session_lost" },
  { fault: "pool_exhausted" },
  { fault: "reorder" },
  { fault: "timeout", ms: 1000, phase: "after" },
  { fault: "latency", ms: 3000 },
  { fault: "slow_body" },
  { fault: "hang", phase: "after" },
  { fault: "stalled_body" },
);

const remembered = new WeakMap<RecordedCall, Probes>();

export function probesAt(call: RecordedCall): Probes {
  const probes = remembered.get(call) ?? probesFor(call);
  remembered.set(call, probes);
  return probes;
}

/** A fault that could not change this call would waste an attempt. */
function probesFor({ contract, result, session }: RecordedCall): Probes {
  const tool = compileTool(contract);
  const bites = (blow: Blow): boolean => {
    const { suits, alter } = FAULTS[blow.fault];
    if (suits?.(tool) === false || (blow.fault === "session_lost" && session === undefined)) return false;
    if (!alter || blow.fault === "oversized_result") return true;
    return result !== null && succeeded(result) && !sameJson(alter(blow, result.output, tool), result.output);
  };
  const results = RESULTS.filter(bites);
  const declared = (contract.faults ?? [])
    .filter(({ code, retryable }) => retryable === false && code !== 401)
    .flatMap(({ code, description }) => blows({ fault: "error", status: code, message: description }));
  return {
    basic: [...BEFORE_RESULTS, ...results.slice(0, 1), ...AFTER_RESULTS.filter(bites)],
    final: [...FINAL, ...declared.slice(0, 1)],
    other: [...declared.slice(1), ...results.slice(1), ...OTHER.filter(bites)],
  };
}
