// Matches as JavaScript does, by trying one way after another, but counts its steps. It is for the patterns that no
// automaton can hold: those with a backreference, or with large counts.
import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import { cached } from "../../collections.js";
import { escapeRegex } from "../../words.js";
import { spend } from "../budget.js";
import { charAt, flagsAt, isEdge, isLookaround, isOneChar, type OneChar, placeAfter, testOf } from "./text.js";

/** Does one thing at `at`, and gives what to do next: true at the end of a match, and false at a dead end. */
type Step = () => Step | boolean;

const STEPS = { step: 2, choice: 6, native: 4 };
/** Each open choice takes memory. */
const MAX_CHOICES = 500_000;

export class Backtracker {
  private text = "";
  private at = 0;
  /** What groups have captured and how far repeats have come. The trail holds what to put back, as slot and value. */
  private readonly slots: number[] = [];
  private trail: number[] = [];
  private choices: { step: Step; at: number; trailLength: number }[] = [];
  private readonly captures = new Map<AST.CapturingGroup, number>();
  private readonly entry: Step;
  private readonly isAnchored: boolean;

  constructor(
    { alternatives }: AST.Pattern,
    private readonly unicode: boolean,
  ) {
    this.entry = this.anyOf(alternatives, () => true, false);
    this.isAnchored = alternatives.every(({ elements }) => isEdge(elements[0], "start"));
  }

  scan(text: string): boolean {
    this.text = text;
    try {
      for (let at = 0; at <= text.length; at = placeAfter(charAt(text, at, false, this.unicode), at, false)) {
        this.at = at;
        if (this.run(this.entry)) return true;
        if (this.isAnchored) break;
      }
      return false;
    } finally {
      this.slots.fill(-1);
      [this.text, this.trail, this.choices] = ["", [], []];
    }
  }

  /** A match keeps what it captured, and is never tried another way. */
  private run(first: Step): boolean {
    const [depth, trailLength] = [this.choices.length, this.trail.length];
    for (let step: Step | boolean = first; step !== true; ) {
      spend(STEPS.step);
      if (step) step = step();
      else {
        const choice = this.choices.length > depth ? this.choices.pop() : undefined;
        while (this.trail.length > (choice?.trailLength ?? trailLength))
          this.slots[this.trail.pop() as number] = this.trail.pop() as number;
        if (!choice) return false;
        this.at = choice.at;
        step = choice.step;
      }
    }
    this.choices.length = depth;
    return true;
  }

  private orElse(step: Step): void {
    spend(this.choices.length + this.trail.length / 8 > MAX_CHOICES ? Infinity : STEPS.choice);
    this.choices.push({ step, at: this.at, trailLength: this.trail.length });
  }

  private newSlots(count: number): number {
    return this.slots.push(...Array<number>(count).fill(-1)) - count;
  }

  private get(slot: number): number {
    return this.slots[slot] as number;
  }

  private set(slot: number, value: number): void {
    spend(STEPS.step);
    this.trail.push(this.get(slot), slot);
    this.slots[slot] = value;
  }

  /** Three: where the capture begins, where it ends, and where the group was last entered. */
  private slotsOf(group: AST.CapturingGroup): number {
    return cached(this.captures, group, () => this.newSlots(3));
  }

  private anyOf(alternatives: AST.Alternative[], next: Step, backward: boolean): Step {
    const inRow = (elements: AST.Element[]): Step =>
      (backward ? elements : elements.toReversed()).reduce((rest, node) => this.before(node, rest, backward), next);
    return alternatives
      .map(({ elements }) => inRow(elements))
      .reduceRight((others, one) => () => {
        this.orElse(others);
        return one;
      });
  }

  private before(node: AST.Element, next: Step, backward: boolean): Step {
    if (isOneChar(node)) {
      const reads = this.readerOf(node, backward);
      return () => reads() && next;
    }
    if (node.type === "Group") return this.anyOf(node.alternatives, next, backward);
    if (node.type === "CapturingGroup") return this.captured(node, next, backward);
    if (node.type === "Backreference") return this.sameAgain(node, next, backward);
    if (node.type === "Quantifier") {
      const isRun = node.greedy && isOneChar(node.element);
      return isRun ? this.longestRun(node, next, backward) : this.repeated(node, next, backward);
    }
    if (!isLookaround(node)) {
      const holdsAt = testOf(node);
      return () => {
        spend(STEPS.native);
        return holdsAt(this.text, this.at) && next;
      };
    }
    const inner = this.anyOf(node.alternatives, () => true, node.kind === "lookbehind");
    return () => {
      const { at } = this;
      const found = this.run(inner);
      this.at = at;
      return found !== node.negate && next;
    };
  }

  /** Moves past the next character, if it is of this set. */
  private readerOf(node: OneChar, backward: boolean): () => boolean {
    const test = testOf(node);
    const ascii = Array.from({ length: 128 }, (_, char) => test(String.fromCharCode(char), 0));
    return () => {
      const char = charAt(this.text, this.at, backward, this.unicode);
      const after = placeAfter(char, this.at, backward);
      spend(char < 128 ? STEPS.step : STEPS.native);
      const fits = char >= 0 && (char < 128 ? (ascii[char] as boolean) : test(this.text, Math.min(this.at, after)));
      if (fits) this.at = after;
      return fits;
    };
  }

  private captured(group: AST.CapturingGroup, next: Step, backward: boolean): Step {
    const slot = this.slotsOf(group);
    const close = (): Step => {
      this.set(slot, Math.min(this.at, this.get(slot + 2)));
      this.set(slot + 1, Math.max(this.at, this.get(slot + 2)));
      return next;
    };
    const inner = this.anyOf(group.alternatives, close, backward);
    return () => {
      this.set(slot + 2, this.at);
      return inner;
    };
  }

  private sameAgain(node: AST.Backreference, next: Step, backward: boolean): Step {
    const slots = [node.resolved].flat().map((group) => this.slotsOf(group));
    const flags = flagsAt(node);
    return () => {
      const slot = slots.find((one) => this.get(one) >= 0);
      if (slot === undefined) return next;
      const wanted = this.text.slice(this.get(slot), this.get(slot + 1));
      const end = backward ? this.at - wanted.length : this.at + wanted.length;
      const found = end < 0 ? "" : this.text.substring(this.at, end);
      spend(flags.includes("i") ? 500 + 50 * wanted.length : STEPS.native + (wanted.length >> 4));
      const isSame = flags.includes("i")
        ? new RegExp(`^${escapeRegex(wanted)}`, flags.replace("m", "")).test(found)
        : found === wanted;
      this.at = end;
      const splitsChar = this.unicode && (this.text.codePointAt(end - 1) ?? 0) > 0xffff;
      return isSame && !splitsChar && next;
    };
  }

  /** Takes all that it can and gives back one at a time, which leaves one choice open however long the run is. */
  private longestRun(node: AST.Quantifier, next: Step, backward: boolean): Step {
    const { element, min, max, parent } = node;
    const mustEndText = !backward && isEdge(parent.elements[parent.elements.indexOf(node) + 1], "end");
    const reads = this.readerOf(element as OneChar, backward);
    return () => {
      let count = 0;
      while (count < max && reads()) count++;
      const goOn = (): Step => {
        if (count-- > min && !mustEndText) this.orElse(giveBack);
        return next;
      };
      const giveBack = (): Step => {
        this.at = placeAfter(charAt(this.text, this.at, !backward, this.unicode), this.at, !backward);
        return goOn();
      };
      return count >= min && goOn();
    };
  }

  private repeated({ element, min, max, greedy }: AST.Quantifier, next: Step, backward: boolean): Step {
    const rounds = this.newSlots(2);
    const roundStart = rounds + 1;
    const inside: number[] = [];
    visitRegExpAST(element, { onCapturingGroupEnter: (group) => inside.push(this.slotsOf(group)) });
    const decide = (): Step => {
      if (this.get(rounds) < min) return again;
      if (this.get(rounds) === max) return next;
      this.orElse(greedy ? next : again);
      return greedy ? again : next;
    };
    const endRound = (): Step | false => {
      if (this.get(rounds) >= min && this.at === this.get(roundStart)) return false;
      this.set(rounds, this.get(rounds) + 1);
      return decide();
    };
    const round = this.before(element, endRound, backward);
    const again = (): Step => {
      this.set(roundStart, this.at);
      for (const slot of inside) this.set(slot, -1);
      return round;
    };
    return () => {
      this.set(rounds, 0);
      return decide();
    };
  }
}
