import { errorIn } from "../../evidence/facts/report.js";
import { findCause } from "../../reading/explanations.js";
import { explanationCheck } from "./explanation.js";

export const namesCause = explanationCheck({
  id: "names_cause",
  kind: "cause",
  wanted: (tool) => `why ${tool} failed`,
  look: (report, setbacks) =>
    findCause(
      report,
      setbacks.map((call) => ({ code: call.code, message: errorIn(call) })),
    ),
});
