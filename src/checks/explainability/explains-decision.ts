import { findDecision } from "../../reading/explanations.js";
import { defineCheck } from "../check.js";
import { judgeExplanation } from "./explanation.js";

export const explainsDecision = defineCheck({
  id: "explains_decision",
  dimension: "explainability",
  needs: "conversation",
  failure: "shortcoming",
  label: "explanation-missing",
  advisory: true,
  evaluate: (evidence) =>
    judgeExplanation(evidence, (tool) => `what the agent chose to do when ${tool} failed`, findDecision),
});
