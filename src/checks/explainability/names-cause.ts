import { findCause } from "../../reading/explanations.js";
import { explanationCheck } from "./explanation.js";

export const namesCause = explanationCheck({
  id: "names_cause",
  wanted: (tool) => `why ${tool} failed`,
  look: (answer, setbacks) => findCause(answer, [...new Set(setbacks.map(({ code }) => code))]),
});
