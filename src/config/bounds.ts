// A small YAML text can be made to take gigabytes, by nesting or by aliases. Both are stopped before they do.
import { type CST, Lexer, type LineCounter, Parser } from "yaml";
import { UserError } from "../core/errors.js";
import type { Json } from "../core/json.js";
import { MAX_FILE_BYTES, MAX_JSON_DEPTH } from "../core/limits.js";

const TOO_DEEP = `it is nested over the limit of ${MAX_JSON_DEPTH} deep`;
/** Besides the open collections, the parser holds the document and the scalar that it is reading. */
const MAX_OPEN_TOKENS = MAX_JSON_DEPTH + 2;

/** What the parser gives, up to the first place that is too deep. */
export function* boundedTokens(file: string, text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length <= MAX_OPEN_TOKENS) continue;
    const { line, col } = lines.linePos(parser.offset);
    throw new UserError(`${file}:${line}:${col}: ${TOO_DEEP}`);
  }
  yield* parser.end();
}

/** Throws where the value, with each alias written out, would be past the limits of a file. */
export function requireBounded(root: Json): void {
  let charsLeft = MAX_FILE_BYTES;
  const visit = (value: Json, depth: number): void => {
    charsLeft -= typeof value === "string" ? value.length + 1 : 2;
    if (charsLeft < 0) throw new Error("with its aliases written out, it is over the limit of 32 MiB");
    if (typeof value !== "object" || value === null) return;
    if (depth === MAX_JSON_DEPTH) throw new Error(TOO_DEEP);
    if (!Array.isArray(value)) for (const name in value) charsLeft -= name.length;
    for (const child of Array.isArray(value) ? value : Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 0);
}
