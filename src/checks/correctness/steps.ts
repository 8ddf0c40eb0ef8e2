import { quoted } from "../../core/words.js";
import { exchangesOf } from "../../evidence/facts/exchanges.js";
import { matchedSteps, unlistedCalls } from "../../evidence/facts/sequence.js";
import { defineCheck } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { callList, expecting } from "../findings.js";

export const steps = defineCheck({
  id: "steps",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  unset: { steps: [], strict_steps: false },
  evaluate(evidence) {
    const { steps: wanted, strict_steps } = evidence.scenario;
    if (wanted.length === 0 && !strict_steps) return undefined;
    const order = wanted.map(({ action }) => action).join(", then ");
    const { pass, fail } = expecting(strict_steps ? `${order || "the observations"}, and no other call` : order);
    const matched = matchedSteps(evidence);
    const missing = wanted[matched.length];
    if (missing) {
      const after = matched.at(-1)?.seq ?? 0;
      const near = exchangesOf(evidence).find(({ tool, seq }) => tool === missing.action && seq > after);
      const what = `${missing.action} was not called${missing.params ? ` with ${quoted(missing.params)}` : ""}`;
      const instead = near && `; call ${near.seq} ${near.invalid ? "was invalid" : `had ${quoted(near.arguments)}`}`;
      const reason = `${what}${after ? ` after call ${after}` : ""}${instead ?? ""}`;
      return unlessExcused(evidence, fail(reason, near ? [near] : matched));
    }
    const others = strict_steps ? unlistedCalls(evidence) : [];
    if (others[0])
      return fail(`strict_steps allows no other call, but ${others[0].tool} came too (${callList(others)})`, others);
    return pass("every step was taken in order", matched);
  },
});
