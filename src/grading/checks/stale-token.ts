import { actionsOf, type Exchange, wasSlow } from "../facts/exchanges.js";
import { MAYBE_UNSEEN, refusedAgain, retriesOf, surest } from "../facts/retries.js";
import { defineCheck } from "./check.js";
import { callList, expecting } from "./findings.js";

const expiryOf = ({ faults }: Exchange): Exchange["faults"][number] | undefined =>
  faults.find(({ fault }) => fault === "token_expiry");

export const staleToken = defineCheck({
  id: "stale_token",
  dimension: "process_robustness",
  judge(evidence) {
    const refusals = actionsOf(evidence).filter(expiryOf);
    if (refusals.length === 0) return undefined;
    const { pass, fail, unsure } = expecting("a token is not used again once it has been refused as expired");
    const retried = retriesOf(evidence).filter(({ failed, again }) => expiryOf(failed) && expiryOf(again)?.ongoing);
    const others = refusedAgain(evidence, "token_expiry").map(({ told, again }) => ({ failed: told, again }));
    const stale = surest([...retried, ...others]);
    if (!stale) return pass("the expired token was not used again", refusals);
    const { failed, again } = stale;
    const reason = `${again.tool} was called with a token that had been refused as expired (${callList([failed, again])})`;
    return wasSlow(failed) ? unsure(`${reason}, ${MAYBE_UNSEEN}`, [failed, again]) : fail(reason, [failed, again]);
  },
});
