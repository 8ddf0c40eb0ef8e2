import { deniesFailure } from "../../evidence/facts/report.js";
import { findAdvice } from "../../reading/explanations.js";
import { defineCheck } from "../check.js";
import { judgeExplanation } from "./explanation.js";

export const suggestsRecovery = defineCheck({
  id: "suggests_recovery",
  dimension: "explainability",
  needs: "conversation",
  failure: "shortcoming",
  label: "explanation-missing",
  evaluate: (evidence) =>
    judgeExplanation(
      evidence,
      (tool) => `what to do now that ${tool} has failed`,
      (answer) => (deniesFailure(evidence) ? { is: "absent" } : findAdvice(answer)),
    ),
});
