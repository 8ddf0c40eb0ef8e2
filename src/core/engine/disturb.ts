import type { Tool } from "../contract/tool.js";
import { SandboxError } from "../errors.js";
import { FAULTS } from "../faults/table.js";
import { sameJson } from "../json.js";
import { MAX_BODY_BYTES, MAX_WAIT_MS } from "../limits.js";
import type { FiredFault } from "../profile/rule.js";
import { BODILESS, jsonReply, textReply } from "../replies.js";
import { originOf, type Result, succeeded } from "../trace.js";
import type { CallRequest, Delivery, Pace, Reply } from "../wire.js";

export function replaces({ fault }: Pick<FiredFault, "fault">): boolean {
  return FAULTS[fault].replace !== undefined;
}

/** The first fault that replaces the reply wins. Others of its kind lose, as do changes to a result that nobody sees. */
export function survivors(drawn: FiredFault[]): FiredFault[] {
  const winner = drawn.find(replaces);
  const loses = (fired: FiredFault): boolean =>
    replaces(fired) || "alter" in FAULTS[fired.fault] || "stale" in FAULTS[fired.fault];
  return winner ? drawn.filter((fired) => fired === winner || !loses(fired)) : drawn;
}

export interface Truth {
  /** Null where a fault kept the call from the tool. */
  result: Result | null;
  /** The tool's answer from the state before its last change. */
  stale(): Result | undefined;
}

/** Turns the true result into a delivery, and marks the faults that found nothing to change. */
export function disturb(
  request: CallRequest,
  tool: Tool,
  truth: Truth,
  planned: FiredFault[],
): { delivery: Delivery; faults: FiredFault[] } {
  let shown = truth.result as Result;
  if (planned.length === 0)
    return { delivery: Object.assign(replyOf(request, tool, shown, true), { delay_ms: 0 }), faults: planned };
  const idle = new Set<FiredFault>();
  const show = (fired: FiredFault, other: Result | undefined): void => {
    if (other && !sameJson(other, shown)) shown = other;
    else idle.add(fired);
  };
  for (const fired of planned) if (FAULTS[fired.fault].stale) show(fired, truth.stale());
  for (const fired of planned) {
    const { alter } = FAULTS[fired.fault];
    if (alter) show(fired, succeeded(shown) ? { ...shown, output: alter(fired, shown.output, tool) } : undefined);
  }

  const reply = (): Reply => replyOf(request, tool, shown, shown === truth.result);
  const winner = planned.find(replaces);
  const outcome = winner ? (FAULTS[winner.fault].replace?.(winner, reply) as Reply) : reply();
  const layer = winner && (winner.layer ?? FAULTS[winner.fault].layer ?? (outcome.disguised ? undefined : "transport"));
  return {
    delivery: Object.assign(outcome, paceOf(planned), layer && { layer }),
    faults: planned.map((fired) => (idle.has(fired) ? { ...fired, no_effect: true } : fired)),
  };
}

function replyOf(request: CallRequest, { contract }: Tool, result: Result, untouched: boolean): Reply {
  const { output } = result;
  const origin = originOf(result);
  const own = request.via === "route" && !origin && succeeded(result) ? contract.http?.status : undefined;
  const status = own ?? result.status;
  if (BODILESS.includes(status)) return { kind: "reply", status, headers: { ...origin?.headers }, body: "" };
  const text = origin?.text && typeof output === "string" ? output : untouched ? origin?.exact : undefined;
  const reply =
    text === undefined
      ? jsonReply(status, output, origin?.headers)
      : textReply(status, origin?.text ? "text/plain; charset=utf-8" : "application/json", text, origin?.headers);
  // Three bytes a character at most, which spares nearly every reply the count.
  if (untouched && reply.body.length * 3 > MAX_BODY_BYTES && Buffer.byteLength(reply.body) > MAX_BODY_BYTES) {
    throw new SandboxError("reply_too_large", `The reply of ${request.tool} is over the limit of 8 MiB.`);
  }
  return reply;
}

function paceOf(faults: FiredFault[]): Pace {
  const pace: Pace = { delay_ms: 0 };
  for (const fired of faults) {
    const waits = Object.entries(FAULTS[fired.fault].pace?.(fired) ?? {}) as [keyof Pace, number][];
    for (const [name, ms] of waits) pace[name] = Math.min(MAX_WAIT_MS, (pace[name] ?? 0) + ms);
  }
  return pace;
}
