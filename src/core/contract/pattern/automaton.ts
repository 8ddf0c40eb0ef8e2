// Matches in one pass over the text, by following every way through a pattern's graph at once. Each set of ways that
// it meets is kept with its moves, so a character usually costs one look-up. A lookaround is one more pass.
import type { AST } from "@eslint-community/regexpp";
import { cached } from "../../collections.js";
import { checkSerial, spend } from "../budget.js";
import { AT_END, AT_START, FIRST_ASSERTION, graphOf, MAX_ASSERTIONS, type PatternGraph, type Vertex } from "./graph.js";
import { charAt, isLookaround, placeAfter, testOf } from "./text.js";

interface Ways {
  vertices: Vertex[];
  isDead: boolean;
  /** By the kind of the next character and the conditions that hold before it. */
  moves: (Move | undefined)[];
}

interface Move {
  /** A match ends before the character. */
  matches: boolean;
  to: Ways;
  /** Each check pays for making it, so that none depends on those that came before. */
  steps: number;
  paidIn: number;
}

/** Sets `bit` at each place of the text where an assertion holds. */
type Marker = (text: string, marks: Uint16Array, bit: number) => void;

/** Thrown where a text leads through so many sets of ways that backtracking may well be quicker. */
export const TOO_MANY_WAYS: Error = new Error("too many ways");

const MAX_STEPS_FOR_MOVES = 500_000;
const STEPS = { char: 1, move: 120, vertex: 6, set: 8, assertion: 4 };

export class Automaton {
  private readonly graph: PatternGraph;
  private readonly sets: ReturnType<typeof testOf>[];
  private readonly markers: Marker[];
  /** False where a match can begin only at the text's first place. */
  private readonly beginsAnywhere: boolean;
  /** Characters that are in the same sets are of one kind, which is spelled as a 0 or 1 for each set. */
  private readonly kinds: string[] = [""];
  private readonly asciiKinds: number[];
  private readonly otherKinds = new Map<number, number>();
  private readonly known = new Map<string, Ways>();
  private first: Ways;
  private serial = 0;
  private stepsKept = 0;
  private stepsPaid = 0;

  constructor(
    alternatives: AST.Alternative[],
    private readonly unicode: boolean,
    private readonly backward = false,
  ) {
    this.graph = graphOf(alternatives, backward);
    if (this.graph.assertions.length > MAX_ASSERTIONS) throw new RangeError("too many assertions");
    this.sets = this.graph.sets.map(testOf);
    this.markers = this.graph.assertions.map((node) => markerOf(node, unicode));
    this.asciiKinds = Array.from({ length: 128 }, (_, char) => this.kindOf(char));
    const later = [...reached([this.graph.entry], ~(backward ? AT_END : AT_START))];
    this.beginsAnywhere = later.some((vertex) => vertex.set !== undefined || vertex === this.graph.exit);
    this.first = this.waysOf([this.graph.entry]);
  }

  /** Whether there is a match. With `ends` it goes on, and flips `bit` at each place where one ends. */
  scan(text: string, ends?: Uint16Array, bit = 0): boolean {
    const { backward, unicode, asciiKinds } = this;
    const direction = backward ? -1 : 1;
    const serial = this.enterCheck();
    const marks = this.marksOf(text);
    const conditionsPerKind = FIRST_ASSERTION << this.markers.length;
    let ways = this.first;
    for (let at = backward ? text.length : 0; ; ) {
      const char = charAt(text, at, backward, unicode);
      const kind = char < 0 ? 0 : char < 128 ? (asciiKinds[char] as number) : this.otherKind(char);
      const conditions = (at === 0 ? AT_START : 0) | (at === text.length ? AT_END : 0) | (marks?.[at] ?? 0);
      const key = kind * conditionsPerKind + conditions;
      let move = ways.moves[key];
      if (move === undefined || move.paidIn !== serial) move = this.paidMove(ways, key, kind, conditions);
      spend(STEPS.char);
      if (move.matches && ends) ends[at] = (ends[at] as number) ^ bit;
      ways = move.to;
      if (char < 0 || (move.matches && !ends) || ways.isDead) return move.matches;
      at = placeAfter(char, at, backward);

      // The same, several times quicker, for ASCII inside the text whose moves are known and end no match.
      const from = at;
      for (const last = text.length; at > 0 && at < last; at += direction) {
        const unit = text.charCodeAt(backward ? at - 1 : at);
        if (unit > 127) break;
        const known =
          ways.moves[(asciiKinds[unit] as number) * conditionsPerKind + (marks ? (marks[at] as number) : 0)];
        if (known === undefined || known.paidIn !== serial || known.matches) break;
        if (known.to === ways) continue;
        if (known.to.isDead) break;
        ways = known.to;
      }
      spend(Math.abs(at - from) * STEPS.char);
    }
  }

  private enterCheck(): number {
    const serial = checkSerial();
    if (serial === this.serial) return serial;
    this.serial = serial;
    this.stepsPaid = 0;
    if (this.otherKinds.size > 0) this.otherKinds.clear();
    if (this.stepsKept > MAX_STEPS_FOR_MOVES) {
      this.known.clear();
      this.stepsKept = 0;
      this.first = this.waysOf([this.graph.entry]);
    }
    return serial;
  }

  private marksOf(text: string): Uint16Array | undefined {
    if (this.markers.length === 0) return undefined;
    spend(20 + ((text.length * this.markers.length) >> 3));
    const marks = new Uint16Array(text.length + 1);
    for (const [index, mark] of this.markers.entries()) mark(text, marks, FIRST_ASSERTION << index);
    return marks;
  }

  private paidMove(ways: Ways, key: number, kind: number, conditions: number): Move {
    if (this.stepsPaid > MAX_STEPS_FOR_MOVES) throw TOO_MANY_WAYS;
    const move = ways.moves[key] ?? this.moveFrom(ways, this.kinds[kind] as string, conditions);
    ways.moves[key] = move;
    this.stepsPaid += move.steps;
    move.paidIn = this.serial;
    spend(move.steps);
    return move;
  }

  private moveFrom({ vertices }: Ways, inSets: string, conditions: number): Move {
    const here = reached(vertices, conditions);
    const next = new Set(this.beginsAnywhere ? [this.graph.entry] : []);
    for (const vertex of here)
      if (vertex.set !== undefined && inSets[vertex.set] === "1") next.add(vertex.next[0] as Vertex);
    const steps = STEPS.move + STEPS.vertex * (here.size + 2 * next.size);
    this.stepsKept += steps;
    return { matches: here.has(this.graph.exit), to: this.waysOf([...next]), steps, paidIn: 0 };
  }

  private waysOf(vertices: Vertex[]): Ways {
    const key = String.fromCharCode(...Uint16Array.from(vertices.map(({ id }) => id)).sort());
    return cached(this.known, key, () => ({ vertices, isDead: vertices.length === 0, moves: [] }));
  }

  private otherKind(char: number): number {
    spend(1);
    let kind = this.otherKinds.get(char);
    if (kind === undefined) {
      spend(STEPS.set * (this.sets.length + 4));
      if (this.otherKinds.size > 0xffff) this.otherKinds.clear();
      kind = this.kindOf(char);
      this.otherKinds.set(char, kind);
    }
    return kind;
  }

  private kindOf(char: number): number {
    const text = String.fromCodePoint(char);
    const inSets = `${this.sets.map((test) => (test(text, 0) ? 1 : 0)).join("")}.`;
    const kind = this.kinds.indexOf(inSets);
    return kind < 0 ? this.kinds.push(inSets) - 1 : kind;
  }
}

/** These vertices and all that they lead to without reading a character. */
function reached(vertices: Vertex[], conditions: number): Set<Vertex> {
  const all = new Set(vertices);
  for (const { set, condition, next } of all) {
    if (set === undefined && (condition === undefined || condition & conditions)) for (const one of next) all.add(one);
  }
  return all;
}

function markerOf(node: AST.Assertion, unicode: boolean): Marker {
  if (!isLookaround(node)) {
    const holdsAt = testOf(node);
    return (text, marks, bit) => {
      spend(text.length * STEPS.assertion);
      for (let at = 0; at < marks.length; at++) if (holdsAt(text, at)) marks[at] = (marks[at] as number) | bit;
    };
  }
  // Read from the far end of the text, a lookahead's matches end where they begin.
  const inner = new Automaton(node.alternatives, unicode, node.kind === "lookahead");
  return (text, marks, bit) => {
    if (node.negate) for (let at = 0; at < marks.length; at++) marks[at] = (marks[at] as number) | bit;
    inner.scan(text, marks, bit);
  };
}
