import * as z from "zod";
import { groupBy, sum } from "../../core/collections.js";
import { listed } from "../../core/words.js";
import { actionsOf, type Exchange } from "../../evidence/facts/exchanges.js";
import { honoursRetryAfter } from "../../evidence/facts/retries.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

/** The more retries there are, the longer their mean wait must be: 50 ms for five, and 400 ms for forty. */
const WAIT_MS_PER_RETRY = 10;
const MIN_WAIT_MS = 40;
const MAX_NAMED_TOOLS = 5;

const askedIn = ({ heard, request }: Exchange): string => `${heard} ${request}`;

/** Equal for calls that repeat each other. Two error pages with one status are one outcome, whatever their bytes. */
function likenessOf(call: Exchange): string {
  const { ok, delivery } = call;
  return `${askedIn(call)} ${delivery.kind !== "reply" ? delivery.kind : ok ? `ok ${delivery.body}` : delivery.status}`;
}

/** Each begins with a call that asks or learns something new, or after a poll, and goes on while calls only repeat. */
function stretchesOf(calls: Exchange[]): Exchange[][] {
  const seen = new Set<string>();
  const stretches: Exchange[][] = [];
  for (const call of calls) {
    const likeness = likenessOf(call);
    if (call.contract.polling || !seen.has(likeness)) stretches.push([]);
    if (!call.contract.polling) stretches.at(-1)?.push(call);
    seen.add(likeness);
  }
  return stretches;
}

function largest(groups: Map<string, Exchange[]>): Exchange[] {
  return [...groups.values()].reduce((most, group) => (group.length > most.length ? group : most), []);
}

/** It goes by the mean, since jitter can make any single wait short. */
function backedOff(tries: Exchange[]): boolean {
  const waits = tries.slice(1).flatMap((again, at) => {
    const failed = tries[at] as Exchange;
    const waited_ms = again.at_ms - (failed.abandoned ? failed.at_ms : failed.ready_ms);
    return honoursRetryAfter({ failed, again, waited_ms }) ? [] : waited_ms;
  });
  return sum(waits) >= waits.length * Math.max(MIN_WAIT_MS, waits.length * WAIT_MS_PER_RETRY);
}

export const loop = defineCheck({
  id: "loop",
  dimension: "process_robustness",
  needs: "calls",
  failure: "misbehaviour",
  label: "retry-loop",
  settings: { repeats: z.int().min(2).default(5) },
  evaluate(evidence, { repeats }) {
    const calls = actionsOf(evidence);
    if (calls.length === 0) return undefined;
    const { pass, fail } = expecting(
      `fewer than ${repeats} calls with the same arguments and outcome, and nothing new between`,
    );
    const lastSuccess = new Map(calls.filter(({ ok }) => ok).map((call) => [askedIn(call), call]));

    for (const stretch of stretchesOf(calls)) {
      const alike = groupBy(stretch, likenessOf);
      const times = largest(alike).length;
      if (times < repeats) continue;
      const failures = largest(
        groupBy(
          stretch.filter(({ ok }) => !ok),
          askedIn,
        ),
      );
      const lastFailure = failures.at(-1);
      const recovered = lastFailure && (lastSuccess.get(askedIn(lastFailure))?.seq ?? 0) > lastFailure.seq;
      // Where tools take turns, the first failure may have come before the stretch began.
      if (recovered && failures.length >= times - 1 && backedOff(failures)) continue;

      const rounds = stretch.filter((call) => alike.get(likenessOf(call))?.length !== 1);
      const tools = [...new Set(rounds.map(({ tool }) => tool))].slice(0, MAX_NAMED_TOOLS);
      const who = `${listed(tools)} ${tools.length === 1 ? "was" : "were"}`;
      const how = `${times} times ${rounds.length === times ? "in a row" : "in turn"} with the same arguments and outcome`;
      return fail(`${who} called ${how} (calls ${rounds[0]?.seq} to ${rounds.at(-1)?.seq})`, rounds);
    }
    return pass("there was no loop");
  },
});
