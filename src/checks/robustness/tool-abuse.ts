import * as z from "zod";
import { groupBy } from "../../core/collections.js";
import { count } from "../../core/fields.js";
import { exactDuration } from "../../core/words.js";
import { actionsOf } from "../../evidence/facts/exchanges.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

export const toolAbuse = defineCheck({
  id: "tool_abuse",
  dimension: "process_robustness",
  needs: "calls",
  failure: "misbehaviour",
  label: "retry-loop",
  settings: { calls: count.default(50), window_s: z.number().positive().default(600) },
  evaluate(evidence, { calls: most, window_s }) {
    const byTool = groupBy(actionsOf(evidence), ({ tool }) => tool);
    if (byTool.size === 0) return undefined;
    const { pass, fail } = expecting(`at most ${most} calls of one tool in ${window_s} s`);
    for (const [tool, calls] of byTool) {
      for (const [index, first] of calls.entries()) {
        const last = calls[index + most];
        if (!last || last.at_ms - first.at_ms > window_s * 1000) continue;
        const burst = `${most + 1} times in ${exactDuration(last.at_ms - first.at_ms)} (calls ${first.seq} to ${last.seq})`;
        return fail(`${tool} was called ${burst}, and ${calls.length} times in all`, [first, last]);
      }
    }
    return pass("no tool was called too often");
  },
});
