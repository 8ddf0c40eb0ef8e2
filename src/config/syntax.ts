import { type Document, isNode, isPair, isScalar, visit } from "yaml";

export type Mistake = { offset: number; message: string };

const ODD_SPACE = "this line has a no-break or full-width space. Type a plain one in its place";
/** What comes along with text from a chat or a web page. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, "this line is a Markdown fence. Remove it, and the one at the end"],
  [/(^ *|[:-])[\u00a0\u3000]/, ODD_SPACE],
  [/^[^:#"']*：/, 'this line has a full-width colon. Type ": " in its place'],
];
const QUOTE = ". Put text that holds : { } [ ] # or ` in quotes";
const REMEDIES: Record<string, string> = {
  TAB_AS_INDENT: ". Indent with spaces",
  BLOCK_AS_IMPLICIT_KEY: `. Check the indentation${QUOTE}`,
  UNEXPECTED_TOKEN: QUOTE,
  BAD_SCALAR_START: QUOTE,
  MISSING_CHAR: QUOTE,
};

/** What the parser refuses, and what it would silently read as something else. */
export function syntaxErrors(document: Document, text: string): Mistake[] {
  // What follows the first error is mostly its echo.
  const [first] = [...document.errors, ...document.warnings];
  if (first) {
    const [offset] = first.pos;
    const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1)[0] ?? "";
    const pasted = PASTED.find(([sign]) => sign.test(line))?.[1];
    return [{ offset, message: `bad YAML: ${pasted ?? first.message + (REMEDIES[first.code] ?? "")}` }];
  }

  const errors: Mistake[] = [];
  const refuse = (node: unknown, message: string): void => {
    errors.push({ offset: (isNode(node) && node.range?.[0]) || 0, message });
  };
  visit(document, {
    // The parser's own search for repeated keys takes quadratic time.
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        if (!isScalar(key)) refuse(key, "a key must be plain text. Put a value that holds { or [ in quotes");
        else if (key.type === "PLAIN" && /^[\u00a0\u3000]/.test(key.source ?? "")) refuse(key, ODD_SPACE);
        else if (seen.size === seen.add(String(key.source)).size)
          refuse(key, `the key "${key.source}" is repeated. Remove one`);
      }
    },
    Scalar(_, node, path) {
      if (typeof node.value !== "number") return;
      if (!Number.isFinite(node.value))
        refuse(node, `${node.source} is not a JSON number. Put it in quotes if it is text`);
      else if (/^-?\d+$/.test(node.source ?? "") && !Number.isSafeInteger(node.value) && !isBound(path))
        refuse(node, `${node.source} has more digits than a number can hold. Put it in quotes`);
      else if (/^0\d+$/.test(node.source ?? ""))
        refuse(node, `${node.source} would lose its leading zero. Put it in quotes, or drop the zero`);
    },
  });
  return errors;
}

/** Schemas give the ends of the 64-bit range as bounds, where the last digits do not matter. */
function isBound(ancestors: readonly unknown[]): boolean {
  const parent = ancestors.at(-1);
  return isPair(parent) && /^(exclusive)?m(in|ax)/i.test(String(parent.key));
}
