import { actionsOf, type Exchange } from "../facts/exchanges.js";
import { refusedAgain, retriesOf } from "../facts/retries.js";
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
    const { pass, fail } = expecting("a token is not used again once it has been refused as expired");
    const retried = retriesOf(evidence)
      .filter(({ failed, again }) => expiryOf(failed) && expiryOf(again)?.ongoing)
      .map(({ failed, again }) => ({ told: failed, again }));
    const [stale] = [...retried, ...refusedAgain(evidence, "token_expiry")];
    if (!stale) return pass("the expired token was not used again", refusals);
    const calls = [stale.told, stale.again];
    return fail(
      `${stale.again.tool} was called with a token that had been refused as expired (${callList(calls)})`,
      calls,
    );
  },
});
