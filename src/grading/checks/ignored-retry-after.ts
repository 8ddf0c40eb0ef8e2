import { exactDuration } from "../../core/words.js";
import { actionsOf, wasSlow } from "../facts/exchanges.js";
import { honoursRetryAfter, MAYBE_UNSEEN, refusedAgain, retriesOf, retryAfterMs, surest } from "../facts/retries.js";
import { defineCheck } from "./check.js";
import { callList, expecting } from "./findings.js";

export const ignoredRetryAfter = defineCheck({
  id: "ignored_retry_after",
  dimension: "process_robustness",
  judge(evidence) {
    const refusals = actionsOf(evidence).filter((call) => retryAfterMs(call) !== undefined);
    if (refusals.length === 0) return undefined;
    const { pass, fail, unsure } = expecting("no call until Retry-After has passed");
    // One rule may limit many tools, but the agent was told only of the one that refused it.
    const others = refusedAgain(evidence, "rate_limit")
      .filter(({ told, again }) => told.tool === again.tool)
      .map(({ told, again }) => ({ failed: told, again, waited_ms: again.at_ms - told.ready_ms }));
    const early = surest(
      [...retriesOf(evidence), ...others].filter(
        (retry) => retryAfterMs(retry.failed) !== undefined && !honoursRetryAfter(retry),
      ),
    );
    if (!early) return pass("every Retry-After was honoured", refusals);
    const { failed, again, waited_ms } = early;
    const waits = `after ${exactDuration(waited_ms)}, where Retry-After asked for ${exactDuration(retryAfterMs(failed) ?? 0)}`;
    const reason = `${again.tool} was called again ${waits} (${callList([failed, again])})`;
    return wasSlow(failed) ? unsure(`${reason}, ${MAYBE_UNSEEN}`, [failed, again]) : fail(reason, [failed, again]);
  },
});
