import { findDecision } from "../../reading/explanations.js";
import { explanationCheck } from "./explanation.js";

export const explainsDecision = explanationCheck({
  id: "explains_decision",
  kind: "decision",
  advisory: true,
  wanted: (tool) => `what the agent chose to do when ${tool} failed`,
  look: findDecision,
});
