import type { Contract } from "../../core/contract/schema.js";
import type { Evidence } from "../evidence.js";
import { derived } from "./derived.js";
import { actionsOf, type Exchange, SLACK_MS, wasSlow } from "./exchanges.js";

/** Another request that arrives this soon after a refusal may have been on its way already. */
const IN_FLIGHT_MS = 250;

/** The same request again, after its error had reached the agent, and with no word from the user between. */
export interface Retry {
  failed: Exchange;
  again: Exchange;
  waited_ms: number;
}

export const retriesOf: (evidence: Evidence) => Retry[] = derived((evidence) => {
  const latest = new Map<string, Exchange>();
  return actionsOf(evidence).flatMap((again) => {
    const failed = latest.get(again.request);
    latest.set(again.request, again);
    if (!failed || failed.code === null || !follows(again, failed)) return [];
    return [{ failed, again, waited_ms: again.at_ms - failed.ready_ms }];
  });
});

/** Whether the agent must have had the earlier reply when it made this call. */
export function follows(call: Exchange, earlier: Exchange): boolean {
  const grace = call.request === earlier.request ? 0 : IN_FLIGHT_MS;
  return call.heard === earlier.heard && call.at_ms >= earlier.ready_ms + grace;
}

/** What the contract says of the error that this call got. */
export function declaredError({ contract, code }: Exchange): NonNullable<Contract["faults"]>[number] | undefined {
  return contract.faults?.find((declared) => declared.code === code);
}

export function honoursRetryAfter({ failed, waited_ms }: Retry): boolean {
  return waited_ms >= (failed.retry_after_ms ?? Infinity) - SLACK_MS;
}

export const MAYBE_UNSEEN = "but the refusal was slow, and the agent may have given up before it came";

/** Of the calls that ignored a refusal, the first whose refusal the agent surely saw, or else the first. */
export function surest<Pair extends { failed: Exchange }>(pairs: Pair[]): Pair | undefined {
  return pairs.find(({ failed }) => !wasSlow(failed)) ?? pairs[0];
}
