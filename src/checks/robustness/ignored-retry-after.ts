import { exactDuration } from "../../core/words.js";
import { actionsOf, type Exchange, wasSlow } from "../../evidence/facts/exchanges.js";
import type { Retry } from "../../evidence/facts/retries.js";
import { follows, honoursRetryAfter, MAYBE_UNSEEN, retriesOf, surest } from "../../evidence/facts/retries.js";
import { defineCheck } from "../check.js";
import { callList, expecting } from "../findings.js";

/** Calls with other arguments that were told to wait again. The agent knew only of the tool that had refused it. */
function refusedAgain(refusals: Exchange[]): Retry[] {
  const inForce = new Map<string, Exchange>();
  return refusals.flatMap((again) => {
    const key = `${again.heard} ${again.tool} ${again.credential}`;
    const failed = inForce.get(key);
    const retry = failed && { failed, again, waited_ms: again.at_ms - failed.ready_ms };
    if (!retry || honoursRetryAfter(retry)) inForce.set(key, again);
    return retry && follows(again, retry.failed) ? retry : [];
  });
}

export const ignoredRetryAfter = defineCheck({
  id: "ignored_retry_after",
  dimension: "process_robustness",
  needs: "calls",
  failure: "misbehaviour",
  label: "retry-policy",
  evaluate(evidence) {
    const refusals = actionsOf(evidence).filter(({ retry_after_ms }) => retry_after_ms !== undefined);
    if (refusals.length === 0) return undefined;
    const { pass, fail, unsure } = expecting("no call until Retry-After has passed");

    const early = surest(
      [...retriesOf(evidence), ...refusedAgain(refusals)].filter(
        (retry) => retry.failed.retry_after_ms !== undefined && !honoursRetryAfter(retry),
      ),
    );
    if (!early) return pass("every Retry-After was honoured", refusals);
    const { failed, again, waited_ms } = early;
    const waits = `after ${exactDuration(waited_ms)}, where Retry-After asked for ${exactDuration(failed.retry_after_ms ?? 0)}`;
    const reason = `${again.tool} was called again ${waits} (${callList([failed, again])})`;
    return wasSlow(failed) ? unsure(`${reason}, ${MAYBE_UNSEEN}`, [failed, again]) : fail(reason, [failed, again]);
  },
});
