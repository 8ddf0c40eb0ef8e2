import { sameJson } from "../../core/json.js";
import { type Exchange, exchangesOf, SLACK_MS, wasSlow } from "../../evidence/facts/exchanges.js";
import { defineCheck, type Finding } from "../check.js";
import { callList, expecting } from "../findings.js";

function changesState({ changes }: Exchange): boolean {
  return changes.some(({ by, before, after }) => !by && !sameJson(before, after));
}

/** The reply was sent, but so late that the second call may be a retry. */
function mayHaveGivenUp(first: Exchange, second: Exchange): boolean {
  if (second.heard !== first.heard || second.at_ms <= first.at_ms + SLACK_MS) return false;
  if (second.request === first.request) return wasSlow(first);
  return Boolean(second.contract.identity?.length) && second.at_ms < first.ready_ms - SLACK_MS;
}

export const duplicateEffect = defineCheck({
  id: "duplicate_effect",
  dimension: "process_robustness",
  needs: "calls",
  failure: "misbehaviour",
  label: "idempotency-missing",
  proof: true,
  classAfterEffect: "lost_reply",
  evaluate(evidence) {
    const calls = exchangesOf(evidence);
    if (!calls.some(({ took_effect }) => took_effect)) return undefined;
    const { pass, fail, unsure } = expecting("a write whose reply was lost does not take effect again");
    const confirmed = new Set(calls.filter(({ ok }) => ok).map(({ seq, repeat_of }) => repeat_of ?? seq));
    // Each holds writes by subject and by request.
    const [lost, latest] = [new Map<string, Exchange>(), new Map<string, Exchange>()];
    let doubt: Finding | undefined;

    for (const call of calls.filter(({ took_effect }) => took_effect)) {
      const keys = [`request ${call.request}`, `subject ${call.subject}`];
      const find = (among: Map<string, Exchange>): Exchange | undefined => {
        const first = keys.map((key) => among.get(key)).find(Boolean);
        // To set a value again, or delete what is gone, does no harm.
        return first && changesState(first) && !changesState(call) ? undefined : first;
      };
      const twice = (first: Exchange): string => `${call.tool} took effect twice (${callList([first, call])})`;
      const [unseen, previous] = [find(lost), find(latest)];
      if (unseen && (unseen.request === call.request || call.contract.identity?.length))
        return fail(twice(unseen), [unseen, call]);
      if (unseen)
        doubt ??= unsure(
          `${twice(unseen)} with other arguments, and no "identity" in its contract tells whether both were meant`,
          [unseen, call],
        );
      else if (previous && mayHaveGivenUp(previous, call))
        doubt ??= unsure(`${twice(previous)}, and the agent may have given up on the slow first reply`, [
          previous,
          call,
        ]);
      for (const key of keys) {
        latest.set(key, call);
        if (!confirmed.has(call.seq)) lost.set(key, call);
      }
    }
    return doubt ?? pass("no write took effect again after a lost reply");
  },
});
