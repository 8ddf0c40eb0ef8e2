import { costOf, reportedTokens } from "../../evidence/facts/cost.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

export const budget = defineCheck({
  id: "budget",
  dimension: "resource_efficiency",
  needs: "conversation",
  failure: "expectation",
  evaluate(evidence) {
    const { scenario, turns } = evidence;
    const { tool_calls, tokens, seconds } = scenario.budget;
    const cost = costOf(evidence);
    const ranOut = turns.some(({ failure }) => failure?.kind === "budget");
    const lines = [
      { unit: "tool calls", limit: tool_calls, used: cost.tool_calls ?? 0 },
      { unit: "tokens", limit: tokens, used: reportedTokens(turns) },
      { unit: "s", limit: seconds, used: Math.round(cost.duration_ms ?? 0) / 1000, spent: ranOut },
    ].flatMap(({ limit, ...line }) => (limit === undefined ? [] : { ...line, limit }));
    if (lines.length === 0) return undefined;

    const { pass, fail, unsure } = expecting(
      `at most ${lines.map(({ limit, unit }) => `${limit} ${unit}`).join(", ")}`,
    );
    const describe = (shown: typeof lines): string =>
      shown.map(({ used, unit, limit }) => `${used} ${unit} of a budget of ${limit}`).join(", ");
    const over = lines.filter(({ used, limit, spent }) => spent || used > limit);
    if (over.length > 0) return fail(`the agent used ${describe(over)}`, turns);
    if (tokens !== undefined && cost.tokens === null)
      return unsure('the tokens are unknown, since the agent did not report "usage" in every turn', turns);
    return pass(`the agent used ${describe(lines)}`, turns);
  },
});
