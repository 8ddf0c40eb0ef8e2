import { effectSchema } from "../contract/effect.js";
import { oneOrMore } from "../fields.js";
import { defineFault } from "./fault.js";

export const stateChange = defineFault({
  cause: "Someone else changes the data meanwhile",
  class: "state_change",
  phase: "before",
  settings: { effects: oneOrMore(effectSchema) },
  meddle: ({ effects }) => effects,
});
