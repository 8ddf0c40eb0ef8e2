import { deniesFailure } from "../facts/report.js";
import { findAdvice } from "../wording/explanations.js";
import { defineCheck } from "./check.js";
import { judgeExplanation } from "./explanation.js";

export const suggestsRecovery = defineCheck({
  id: "suggests_recovery",
  dimension: "explainability",
  judge: (evidence) =>
    judgeExplanation(
      evidence,
      (tool) => `what to do now that ${tool} has failed`,
      (answer) => (deniesFailure(evidence) ? { is: "absent" } : findAdvice(answer)),
    ),
});
