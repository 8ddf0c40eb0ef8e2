import { tabulate } from "../core/collections.js";
import { DIMENSIONS } from "../scenario/scenario.js";
import type { Verdict } from "./documents.js";

/** The verdict on an attempt that left nothing to judge. */
export function ungraded(status: "BLOCKED" | "NOT_RUN" | "EVAL_ERROR", reason?: string): Verdict {
  return {
    status,
    ...(reason !== undefined && { reason }),
    dimensions: tabulate(DIMENSIONS, () => null),
    checks: [],
    judge: null,
    cost: { tool_calls: null, tokens: null, duration_ms: null, first_byte_ms: null },
    rules: null,
  };
}
