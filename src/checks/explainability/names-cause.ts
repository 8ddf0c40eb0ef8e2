import { findCause } from "../../reading/explanations.js";
import { defineCheck } from "../check.js";
import { judgeExplanation } from "./explanation.js";

export const namesCause = defineCheck({
  id: "names_cause",
  dimension: "explainability",
  needs: "conversation",
  failure: "shortcoming",
  label: "explanation-missing",
  evaluate: (evidence) =>
    judgeExplanation(
      evidence,
      (tool) => `why ${tool} failed`,
      (answer, setbacks) => findCause(answer, [...new Set(setbacks.map(({ code }) => code))]),
    ),
});
