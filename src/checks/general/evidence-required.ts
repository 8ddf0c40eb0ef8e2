import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

export const evidenceRequired = defineCheck({
  id: "evidence_required",
  dimension: null,
  needs: "conversation",
  failure: "expectation",
  precondition: true,
  evaluate({ scenario: { evidence_required: required }, turns }) {
    if (required.length === 0) return undefined;
    const { pass, error } = expecting(`the agent reports ${required.join(", ")}`);
    const missing = required.filter((field) => turns.every((turn) => turn[field] == null));
    if (missing.length === 0) return pass("all of it was reported", turns);
    return error(`no reply of the agent's has "${missing.join('" or "')}"`, turns);
  },
});
