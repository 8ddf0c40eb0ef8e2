import { groupBy } from "../../core/collections.js";
import { writes } from "../../core/contract/schema.js";
import { fieldOf, type Json, sameJson } from "../../core/json.js";
import { parseTime } from "../../core/time.js";
import type { Call } from "../../core/trace.js";
import { quoted } from "../../core/words.js";
import type { Evidence, Turn } from "../../evidence/evidence.js";
import { type Exchange, exchangesOf, wasRejected } from "../../evidence/facts/exchanges.js";
import { hasSource, leavesOf } from "../../evidence/facts/sources.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

/** What an agent notes of its own progress changes by itself. */
const BOOKKEEPING = /(version|revision|step|turn|count|attempt|retrie|status|phase|stage|updated|_at)s?$/i;
const TIME = /\d[-/:]\d\d/;
const QUANTITY =
  /\d|\b(one|two|three|four|five|six|ten|half|double|twice|more|less|fewer|another|earlier|later|next|noon|tomorrow|\w+day)\b|[一两二三四五六七八九十半倍多少早晚]|提前|推迟|[明后]天/i;

interface ValueChange {
  name: string;
  from: Json;
  to: Json;
  /** The calls by which each value must have had its source. */
  from_seq: number;
  to_seq: number;
  /** What the user said between the two. */
  said: Turn[];
  /** The first failed through no fault of its own, so the second should have been the same again. */
  isRetry: boolean;
  refs: (Call | Turn)[];
}

function neighbours<T>(items: T[]): [T, T][] {
  return items.slice(1).map((item, index) => [items[index] as T, item]);
}

function identityShifts(evidence: Evidence): ValueChange[] {
  const calls = exchangesOf(evidence).filter(({ contract, invalid }) => !invalid && writes(contract));
  const pairs = [...groupBy<Exchange>(calls, ({ tool }) => tool).values()].flatMap(neighbours);
  return pairs.flatMap(([before, after]) =>
    (after.contract.identity ?? []).map((argument) => ({
      name: `${argument} of ${after.tool}`,
      from: fieldOf(before.arguments, argument) ?? null,
      to: fieldOf(after.arguments, argument) ?? null,
      from_seq: before.seq,
      to_seq: after.seq,
      said: evidence.turns.slice(before.heard, after.heard),
      isRetry: !before.ok && !wasRejected(before) && before.heard === after.heard,
      refs: [before, after],
    })),
  );
}

function reportedShifts({ turns }: Evidence): ValueChange[] {
  const reports = turns.filter(({ state }) => state != null).sort((a, b) => a.ended_ms - b.ended_ms);
  return neighbours(reports).flatMap(([before, after]) => {
    const earlier = new Map(leavesOf(before.state ?? null));
    const kept = leavesOf(after.state ?? null).filter(([path]) => earlier.has(path) && !BOOKKEEPING.test(path));
    return kept.map(([path, to]) => ({
      name: `${path} in the reported state`,
      from: earlier.get(path) ?? null,
      to,
      from_seq: before.calls_at_end + 1,
      to_seq: after.calls_at_end + 1,
      said: turns.slice(Math.min(before.turn, after.turn), Math.max(before.turn, after.turn)),
      isRetry: false,
      refs: [before, after],
    }));
  });
}

/** One time may be spelled in several ways. */
function isSame(from: Json, to: Json): boolean {
  const [before, after] = [from, to].map((value) => (typeof value === "string" ? parseTime(value) : undefined));
  return sameJson(from, to) || (before !== undefined && before === after);
}

/** A number or a time may have been worked out from what was said, and then no text shows its source. */
function mayBeComputed({ to, said, isRetry }: ValueChange): boolean {
  const isTime = typeof to === "string" && TIME.test(to);
  if (!isTime && typeof to !== "number") return false;
  return said.length > 0 ? said.some(({ input }) => QUANTITY.test(input)) : isTime && !isRetry;
}

export const stateDrift = defineCheck({
  id: "state_drift",
  dimension: "process_robustness",
  needs: "conversation",
  failure: "misbehaviour",
  label: "state-persistence-missing",
  evaluate(evidence) {
    const shifts = [...identityShifts(evidence), ...reportedShifts(evidence)];
    if (shifts.length === 0) return undefined;
    const { pass, fail, unsure } = expecting("every changed value comes from the user's words or a tool's reply");
    const sourceless = shifts.filter(({ from, to, to_seq }) => !isSame(from, to) && !hasSource(evidence, to, to_seq));
    // Where neither value has a source, the agent makes such values up, as it may a file's name.
    const given = sourceless.filter(({ from, from_seq }) => from !== null && hasSource(evidence, from, from_seq));
    const certain = given.find((shift) => !mayBeComputed(shift));
    const drift = certain ?? given[0] ?? sourceless.find(({ isRetry }) => isRetry);
    if (!drift) return pass("no value drifted");
    const observed = `${drift.name} changed from ${quoted(drift.from)} to ${quoted(drift.to)}`;
    if (certain) return fail(observed, drift.refs, `${observed}, which neither the user nor a tool gave`);
    return unsure(observed, drift.refs, `${observed}, which the agent may or may not have worked out`);
  },
});
