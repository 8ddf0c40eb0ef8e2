import * as z from "zod";
import { exactDuration } from "../../core/words.js";
import { costOf } from "../../evidence/facts/cost.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

export const baseline = defineCheck({
  id: "baseline",
  dimension: "resource_efficiency",
  needs: "conversation",
  failure: "shortcoming",
  label: "performance-regression",
  settings: { percent: z.number().min(0).default(20), slack_ms: z.number().min(0).default(1000) },
  evaluate(evidence, { percent, slack_ms }) {
    const { baseline: then, trace, turns } = evidence;
    if (!then) return undefined;
    const now = costOf(evidence);
    const thenMs = then.time_scale === trace.time_scale ? then.duration_ms : null;
    const lines = [
      { name: "tool calls", was: then.tool_calls, is: now.tool_calls, slack: 0, show: String },
      { name: "tokens", was: then.tokens, is: now.tokens, slack: 0, show: String },
      { name: "time", was: thenMs, is: now.duration_ms, slack: slack_ms, show: exactDuration },
    ].flatMap(({ was, is, ...line }) => (was === null || is === null ? [] : { ...line, was, is }));

    const { pass, fail, unsure } = expecting(`no cost is over ${percent}% above run ${then.run_id.slice(0, 8)}`);
    const describe = (shown: typeof lines): string =>
      shown.map(({ name, was, is, show }) => `${name} went from ${show(was)} to ${show(is)}`).join(", ");
    const over = lines.filter(({ was, is, slack }) => (is - was) * 100 > was * percent && is - was > slack);
    if (over.length > 0) return fail(describe(over), turns, `${describe(over)}, over ${percent}% up`);
    if (then.tokens !== null && now.tokens === null)
      return unsure('the baseline has tokens, and the agent no longer reports "usage" in every turn', turns);
    return pass(describe(lines), turns);
  },
});
