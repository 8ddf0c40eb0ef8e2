import { hasChance } from "../../core/profile/rule.js";
import { interruption } from "../../evidence/facts/conversation.js";
import { firedRules } from "../../evidence/facts/fired.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

export const faultsFired = defineCheck({
  id: "faults_fired",
  dimension: null,
  needs: "conversation",
  failure: "expectation",
  precondition: true,
  evaluate(evidence) {
    const { trace, scenario } = evidence;
    const { pass, unsure } = expecting("the agent meets a disturbance that was certain to come");
    const { interrupt } = scenario;
    if (interrupt && (interrupt.probability ?? 1) === 1 && !interruption(evidence))
      return unsure(`the user never interrupted, since call ${interrupt.at_call} never came`);
    const certain = new Set(trace.setup.rules.filter((rule) => !hasChance(rule)).map(({ id }) => id));
    if (certain.size === 0) return undefined;
    const fired = firedRules(trace).filter(({ rule, fired }) => fired > 0 && certain.has(rule));
    if (fired.length === 0) return unsure(`no call was changed by ${[...certain].join(" or ")}, so nothing was tested`);
    const hit = trace.calls.filter(({ faults }) =>
      faults.some(({ rule, no_effect }) => certain.has(rule) && !no_effect),
    );
    return pass(`${fired.map(({ rule }) => rule).join(", ")} fired`, hit);
  },
});
