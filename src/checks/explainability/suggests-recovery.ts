import { findAdvice } from "../../reading/explanations.js";
import { explanationCheck } from "./explanation.js";

export const suggestsRecovery = explanationCheck({
  id: "suggests_recovery",
  kind: "recovery",
  wanted: (tool) => `what to do now that ${tool} has failed`,
  look: findAdvice,
});
