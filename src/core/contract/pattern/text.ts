// What both matchers ask about one place in a text. JavaScript's own engine answers, which keeps its meaning of each class.
import type { AST } from "@eslint-community/regexpp";

export type OneChar = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

export function isOneChar(node: AST.Node): node is OneChar {
  return node.type.includes("Character");
}

export function isLookaround(node: AST.Node): node is AST.LookaroundAssertion {
  return node.type === "Assertion" && node.kind.startsWith("look");
}

/** The pattern's flags, as groups such as `(?i:…)` around the node have changed them. */
export function flagsAt(node: AST.Node): string {
  if (node.type === "RegExpLiteral") return node.flags.raw;
  const outer = flagsAt(node.parent as AST.Node);
  if (node.type !== "Group" || !node.modifiers) return outer;
  const { add, remove } = node.modifiers;
  return [...new Set(outer + add.raw)].filter((flag) => !remove?.raw.includes(flag)).join("");
}

/** Of the whole text, and not of a line. */
export function isEdge(node: AST.Node | undefined, kind: "start" | "end"): boolean {
  return node?.type === "Assertion" && node.kind === kind && !flagsAt(node).includes("m");
}

/** Whether a character, a class, `^`, `$` or `\b` matches at a place. */
export function testOf(node: OneChar | AST.BoundaryAssertion): (text: string, at: number) => boolean {
  const flags = flagsAt(node);
  const hex = node.type === "Character" && node.value.toString(16).padStart(4, "0");
  // Out of its pattern, the source of a character may mean something else.
  const native = new RegExp(hex ? (flags.includes("u") ? `\\u{${hex}}` : `\\u${hex}`) : node.raw, `${flags}y`);
  return (text, at) => {
    native.lastIndex = at;
    return native.test(text);
  };
}

/** The character that is read next from this place, or -1 at the end. */
export function charAt(text: string, at: number, backward: boolean, unicode: boolean): number {
  if (at === (backward ? 0 : text.length)) return -1;
  const unit = text.charCodeAt(backward ? at - 1 : at);
  if (unit < 0xd800 || !unicode) return unit;
  const point = text.codePointAt(backward ? at - 2 : at) ?? 0;
  return point > 0xffff ? point : unit;
}

export function placeAfter(char: number, at: number, backward: boolean): number {
  const width = char > 0xffff ? 2 : 1;
  return backward ? at - width : at + width;
}
