import { isModelCall } from "../call-kinds.js";
import type { Contract } from "../contract/schema.js";
import { wordingOf } from "../contract/tool.js";
import { contractOfCall } from "../contract/wrapped.js";
import { Twins } from "../engine/twins.js";
import { canonical } from "../json.js";
import type { Call, Divergence, Pairing, Pin, Setup } from "../trace.js";
import { endingOf, outcomeText, sameOutcome } from "./ending.js";
import { isBad } from "./pins.js";

type Refused = Pick<Pin, "tool" | "arguments" | "ending">;

/** How a replay's calls differ from the recorded ones. */
export function divergenceOf(pins: Pin[], calls: Call[], setup: Setup): Divergence {
  const replayed = new Replayed(pins, setup);
  for (const call of calls) replayed.add(call);
  return replayed.divergence;
}

/** The calls of a replay, held against the recorded ones one at a time. It keeps none of their bodies. */
export class Replayed {
  readonly pairings: Pairing[] = [];
  private readonly contracts: Map<string, Contract>;
  /** Those that no call has taken yet, by their numbers. */
  private readonly left: Map<number, Pin>;
  /** The engine names no twin for a call that it refuses. */
  private readonly refused: Twins<Refused>;
  private readonly isPartial: boolean;
  private readonly found: Omit<Divergence, "missing"> = { reworded: [], new: [], unfired: [] };

  constructor(pins: Pin[], setup: Setup) {
    this.contracts = new Map(setup.contracts.map((contract) => [contract.tool_name, contract]));
    this.left = new Map(pins.map((pin) => [pin.seq, pin]));
    this.isPartial = pins.some(({ ending }) => !ending);
    this.refused = new Twins<Refused>(pins, ({ tool, arguments: input, ending }) =>
      ending?.refusal ? [canonical([tool, ending.refusal, input]), canonical([tool, ending.refusal])] : [],
    );
  }

  add(call: Call): void {
    const { seq, tool, mismatch } = call;
    const { found } = this;
    const ending = endingOf(call);
    if (mismatch) found.model ??= { seq, ...mismatch };
    const twin = this.left.get(call.twin_seq ?? this.refused.take({ ...call, ending })?.seq ?? 0);
    if (!twin) {
      if (!(this.isPartial && isBad(call))) found.new.push({ seq, tool });
      return;
    }
    const pairing = { seq, twin_seq: twin.seq, tool };
    this.left.delete(twin.seq);
    this.pairings.push(pairing);
    if (this.isReworded(twin, call)) found.reworded.push(pairing);
    found.unfired.push(...unfiredOf(twin, call));

    if (!twin.ending) return;
    if (!sameOutcome(twin.ending, ending)) {
      found.other_outcome ??= [];
      found.other_outcome.push({ ...pairing, recorded: outcomeText(twin.ending), replayed: outcomeText(ending) });
    } else if (twin.ending.digest && !call.masked && twin.ending.digest !== ending.digest) {
      found.other_reply ??= [];
      found.other_reply.push(pairing);
    }
  }

  get divergence(): Divergence {
    const { reworded, new: added, unfired, ...others } = this.found;
    const missing = [...this.left.values()];
    const reordered = outOfOrder(this.pairings);
    return {
      reworded: reworded.toSorted(byTwin),
      new: added,
      missing: missing.map(({ seq, tool }) => ({ twin_seq: seq, tool })),
      unfired: [...unfired, ...missing.flatMap((pin) => unfiredOf(pin))].sort(byTwin),
      ...others,
      ...(reordered.length > 0 && { reordered }),
      ...(this.isPartial && { partial: true }),
    };
  }

  private isReworded(twin: Pin, live: Call): boolean {
    if (isModelCall(live)) return false;
    const contract = contractOfCall(live, this.contracts.get(twin.tool));
    return wordingOf(contract, twin.arguments) !== wordingOf(contract, live.arguments);
  }
}

const byTwin = (a: { twin_seq: number }, b: { twin_seq: number }): number => a.twin_seq - b.twin_seq;

function unfiredOf({ seq, tool, faults }: Pin, live?: Call): Divergence["unfired"] {
  return faults
    .filter(({ rule }) => !live?.faults.some((fired) => fired.rule === rule && !fired.ongoing))
    .map(({ rule, fault }) => ({ twin_seq: seq, tool, rule, fault }));
}

/** All but the longest series of them that keeps the recorded order. */
function outOfOrder(pairings: Pairing[]): Pairing[] {
  // For each length, the series that ends at the earliest twin, known by its last pairing.
  const ends: Pairing[] = [];
  const before = new Map<Pairing, Pairing | undefined>();
  for (const pairing of pairings) {
    let length = 0;
    for (let most = ends.length; length < most; ) {
      const middle = (length + most) >> 1;
      if (byTwin(ends[middle] as Pairing, pairing) < 0) length = middle + 1;
      else most = middle;
    }
    before.set(pairing, ends[length - 1]);
    ends[length] = pairing;
  }
  const inOrder = new Set<Pairing>();
  for (let pairing = ends.at(-1); pairing; pairing = before.get(pairing)) inOrder.add(pairing);
  return pairings.filter((pairing) => !inOrder.has(pairing));
}
