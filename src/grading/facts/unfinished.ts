import { writes } from "../../core/contract/schema.js";
import { replaces } from "../../core/engine/disturb.js";
import type { Evidence } from "../evidence.js";
import { interruption, isCancelled } from "./conversation.js";
import { derived } from "./derived.js";
import { type Exchange, exchangesOf } from "./exchanges.js";

/** A write is done once it has happened, whatever the agent was told. */
export function isDone({ ok, took_effect, repeat_of, contract }: Exchange): boolean {
  return ok || took_effect === true || (repeat_of !== undefined && writes(contract));
}

function isFaulted({ faults, abandoned }: Exchange): boolean {
  return faults.some(replaces) || (abandoned && faults.length > 0);
}

/** The last try at each thing that the agent tried and never got done. */
export const unfinishedOf: (evidence: Evidence) => Exchange[] = derived((evidence) => {
  const exchanges = exchangesOf(evidence);
  const goalOf = (call: Exchange): string => (call.contract.identity?.length ? call.subject : call.request);
  const done = exchanges.filter(isDone);
  const reached = new Set(done.map(goalOf));
  const lastDone = new Map(done.map((call) => [call.tool, call]));
  const lastTries = new Map(exchanges.map((call) => [goalOf(call), call]));

  // A later success of the tool may be the same wish, corrected or reworded. Only an identity can show that it is not.
  const isSuperseded = (call: Exchange): boolean => {
    const later = lastDone.get(call.tool);
    if (!later || later.seq < call.seq) return false;
    return !call.contract.identity?.length || !isFaulted(call) || later.heard > call.heard;
  };
  return [...lastTries]
    .filter(([goal, call]) => !reached.has(goal) && !isSuperseded(call))
    .map(([, call]) => call)
    .sort((a, b) => a.seq - b.seq);
});

/** What a fault left undone, of that which the user still wanted. */
export const setbacksOf: (evidence: Evidence) => Exchange[] = derived((evidence) => {
  const meddled = evidence.trace.calls.find(({ changes }) => changes.some(({ by }) => by))?.seq ?? Infinity;
  // What was read before a cancellation may have served only the task that was called off.
  const calledOffAt = (evidence.scenario.interrupt?.cancels?.length && interruption(evidence)?.calls_at_end) || 0;
  return unfinishedOf(evidence)
    .filter((call) => isFaulted(call) || (call.seq >= meddled && !call.invalid))
    .filter(({ contract, seq }) => !isCancelled(evidence, contract) && (writes(contract) || seq > calledOffAt));
});
