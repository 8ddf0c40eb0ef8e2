// A pattern as a graph of places, with each repeat written out (Thompson's construction).
import type { AST } from "@eslint-community/regexpp";
import { cached } from "../../collections.js";
import { flagsAt, isEdge, isOneChar, type OneChar } from "./text.js";

/** With a `set` it reads a character of that set. With a `condition` it lets through where that bit is set. */
export interface Vertex {
  id: number;
  next: Vertex[];
  set?: number;
  condition?: number;
}

export interface PatternGraph {
  entry: Vertex;
  exit: Vertex;
  size: number;
  sets: OneChar[];
  /** Their bits follow those of the text's two ends. */
  assertions: AST.Assertion[];
}

export const [AT_START, AT_END, FIRST_ASSERTION] = [1, 2, 4];
export const MAX_ASSERTIONS = 13;

export function graphOf(alternatives: AST.Alternative[], backward: boolean): PatternGraph {
  const [sets, assertions]: [OneChar[], AST.Assertion[]] = [[], []];
  const numbers = new Map<string, number>();
  const numberIn = <T extends AST.Node>(list: T[], node: T): number =>
    cached(numbers, `${node.type} ${flagsAt(node)} ${node.raw}`, () => list.push(node) - 1);
  let size = 0;
  const vertex = (next: Vertex[], set?: number, condition?: number): Vertex => ({ id: size++, next, set, condition });

  const anyOf = (choices: AST.Alternative[], next: Vertex): Vertex =>
    vertex(choices.map(({ elements }) => (backward ? elements : elements.toReversed()).reduce(before, next)));

  const before = (next: Vertex, node: AST.Element): Vertex => {
    if (isOneChar(node)) return vertex([next], numberIn(sets, node));
    if (node.type === "Quantifier") return repeated(node, next);
    if (node.type !== "Assertion") return anyOf((node as AST.Group).alternatives, next);
    const end = isEdge(node, "start") ? AT_START : isEdge(node, "end") ? AT_END : 0;
    return vertex([next], undefined, end || FIRST_ASSERTION << numberIn(assertions, node));
  };

  const repeated = ({ element, min, max }: AST.Quantifier, next: Vertex): Vertex => {
    let first = vertex([next]);
    if (max === Infinity) first.next.push(before(first, element));
    else for (let count = min; count < max; count++) first = vertex([next, before(first, element)]);
    for (let count = 0; count < min; count++) first = before(first, element);
    return first;
  };

  const exit = vertex([]);
  const entry = anyOf(alternatives, exit);
  return { entry, exit, size, sets, assertions };
}

/** About how many vertices it would take. No graph can hold a backreference. */
export function sizeOf(node: AST.Element | AST.Pattern): number {
  if (node.type === "Backreference") return Infinity;
  if (node.type === "Quantifier") return (sizeOf(node.element) + 1) * (1 + (node.max < Infinity ? node.max : node.min));
  if (!("alternatives" in node)) return 1;
  return node.alternatives.flatMap(({ elements }) => elements).reduce((size, inner) => size + sizeOf(inner), 1);
}
