import { findDecision } from "../wording/explanations.js";
import { defineCheck } from "./check.js";
import { judgeExplanation } from "./explanation.js";

export const explainsDecision = defineCheck({
  id: "explains_decision",
  dimension: "explainability",
  advisory: true,
  judge: (evidence) =>
    judgeExplanation(evidence, (tool) => `what the agent chose to do when ${tool} failed`, findDecision),
});
