// A YAML text can take gigabytes, by its length, by nesting or by aliases. Each is stopped before it does.
import { type CST, Lexer, type LineCounter, Parser } from "yaml";
import { messageOf, UserError } from "../core/errors.js";
import { cutBelow, type Json } from "../core/json.js";
import { MAX_FILE_BYTES, MAX_JSON_DEPTH } from "../core/limits.js";
import { freeHeapBytes, MORE_HEAP } from "./heap.js";

export const TOO_DEEP = `it is nested over the limit of ${MAX_JSON_DEPTH} deep`;
/** Besides the open collections, the parser holds the document and the scalar that it is reading. */
const MAX_OPEN_TOKENS = MAX_JSON_DEPTH + 2;
const LEXEMES_BETWEEN_LOOKS = 50_000;
/** The nodes that are made of the tokens need the rest. */
const TOKENS_SHARE_OF_HEAP = 0.4;

/** What the parser gives, up to the first place that is too deep, or that memory has no room for. */
export function* boundedTokens(file: string, text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  const reserveBytes = freeHeapBytes() * (1 - TOKENS_SHARE_OF_HEAP);
  let lexemes = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (++lexemes % LEXEMES_BETWEEN_LOOKS === 0 && freeHeapBytes() < reserveBytes) throw tooLong(file, text);
    if (parser.stack.length <= MAX_OPEN_TOKENS) continue;
    const { line, col } = lines.linePos(parser.offset);
    throw new UserError(`${file}:${line}:${col}: ${TOO_DEEP}`);
  }
  yield* parser.end();
}

/** One that was meant as JSON is told why it is none. */
function tooLong(file: string, text: string): UserError {
  try {
    if (/^\s*[[{]/.test(text)) JSON.parse(cutBelow(text, MAX_JSON_DEPTH));
  } catch (error) {
    const [, cause, position] = /^(.*?)(?: in JSON at position (\d+).*)?$/s.exec(messageOf(error)) ?? [];
    const before = text.slice(0, Number(position)).split("\n");
    const place = position ? `${file}:${before.length}:${(before.at(-1)?.length ?? 0) + 1}` : file;
    return new UserError(`${place}: bad JSON: ${cause?.replace(/\s+/g, " ")}. A file this long must be strict JSON`);
  }
  return new UserError(`${file}: this is too long to read as YAML. Save it as JSON, or ${MORE_HEAP}`);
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
