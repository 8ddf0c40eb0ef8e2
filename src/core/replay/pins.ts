import { isModelCall } from "../call-kinds.js";
import type { FiredFault } from "../profile/rule.js";
import { type Call, originOf, type Pin, type Result } from "../trace.js";
import { endingOf } from "./ending.js";

const ROUNDING_MS = 2;

/** The faults that began at this call. An ongoing one is left to its condition, which runs live. */
export function ownFaults(call: Call): FiredFault[] {
  return call.faults.filter((fired) => !fired.ongoing).map(({ no_effect: _, ...fired }) => fired);
}

export function pinsOf(calls: Call[]): Pin[] {
  const good = calls.filter((call) => !isBad(call));
  const pins = good.map(
    (call, at): Pin => ({
      ...pinOf(call),
      ...(isModelCall(call) && { via: "model" as const, route: call.route, repeats: call.repeats }),
      ...(call.via === "function" && { via: call.via, writes: call.writes }),
      ...(call.result && originOf(call.result) && { result: withOverlap(call.result, call, good, at) }),
      ...(call.result?.handler && { changes: call.changes.filter(({ by }) => !by) }),
    }),
  );
  const bad = calls.filter(isBad).map((call): Pin => ({ ...pinOf(call), bad: true }));
  return [...pins, ...bad].sort((a, b) => a.seq - b.seq);
}

export function isBad({ invalid, unreadable }: Call): boolean {
  return Boolean(invalid ?? unreadable);
}

/** A call that comes without its reply brings its `ending` along. */
function pinOf(call: Call & Pick<Pin, "ending">): Pin {
  const { seq, tool, arguments: input, long_integers } = call;
  return {
    seq,
    tool,
    arguments: input,
    ...(long_integers && { long_integers }),
    faults: ownFaults(call),
    ending: call.ending ?? endingOf(call),
  };
}

/** A recorded reply takes no time, which would change the order of two turns that ran side by side. */
function withOverlap(result: Result, { at_ms }: Call, calls: Call[], at: number): Result {
  const { model } = result;
  if (!model) return result;
  let overlapping = 0;
  while ((calls[at + overlapping + 1]?.at_ms ?? Infinity) < at_ms + model.took_ms - ROUNDING_MS) overlapping++;
  const overlap = { calls: overlapping, ms: model.took_ms };
  return overlapping > 0 ? { ...result, model: { ...model, overlap } } : result;
}

/** The model's faults stay, and its replies must be asked for again. */
export function withoutModelReplies(pins: Pin[]): Pin[] {
  return pins.map((pin) => (isModelCall(pin) ? { ...pin, result: undefined } : pin));
}
