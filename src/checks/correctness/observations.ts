import { selects } from "../../core/profile/selector.js";
import { quoted } from "../../core/words.js";
import { type Exchange, exchangesOf } from "../../evidence/facts/exchanges.js";
import { matchedObservations } from "../../evidence/facts/sequence.js";
import type { Observation } from "../../scenario/scenario.js";
import { defineCheck } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { expecting } from "../findings.js";

function describe({ tool, status, error_code, error_message, params }: Observation): string {
  const kind = status === "success" ? "success" : status || error_code || error_message ? "failure" : "reply";
  const parts = [
    kind,
    error_code,
    error_message && quoted(error_message),
    "from",
    tool,
    params && `for ${quoted(params)}`,
  ];
  return parts.filter(Boolean).join(" ");
}

function outcomeOf({ ok, code }: Exchange): string {
  return ok ? "succeeded" : code ? `got ${code}` : "got no usable reply";
}

export const observations = defineCheck({
  id: "observations",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  unset: { expected_observations: [] },
  evaluate(evidence) {
    const wanted = evidence.scenario.expected_observations;
    if (wanted.length === 0) return undefined;
    const { pass, fail } = expecting(wanted.map(describe).join(", then "));
    const matched = matchedObservations(evidence);
    const missing = wanted[matched.length];
    if (!missing) return pass("every reply came in order", matched);
    const after = matched.at(-1)?.seq ?? 0;
    const near = exchangesOf(evidence).find(({ contract, seq }) => seq > after && selects(missing.tool, contract));
    const instead =
      near && `; call ${near.seq} ${outcomeOf(near)}${missing.params ? ` for ${quoted(near.arguments)}` : ""}`;
    const reason = `no ${describe(missing)} came${after ? ` after call ${after}` : ""}${instead ?? ""}`;
    return unlessExcused(evidence, fail(reason, near ? [near] : matched));
  },
});
