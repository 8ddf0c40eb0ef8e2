import { type Document, isNode, isScalar, visit } from "yaml";

export type Mistake = { offset: number; message: string };

const ODD_SPACE = "this line has a no-break or full-width space. Type a plain one in its place";
/** What comes along with text from a chat or a web page. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, "this line is a Markdown fence. Remove it, and the one at the end"],
  [/^\s*\/[/*]/, "this line is a comment as JavaScript writes one. Remove it, or start it with #"],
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
  TAG_RESOLVE_FAILED: ". Remove the tag, or put text that starts with ! in quotes",
};

export function repeatedKey(key: string): string {
  return `the key "${key}" is repeated. Remove one`;
}

/** What the parser refuses, and keys that JSON cannot have. */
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
        else if (seen.size === seen.add(String(key.source)).size) refuse(key, repeatedKey(String(key.source)));
      }
    },
  });
  return errors;
}

/** Keys are text, so `1.10` and `+1415` stay as they are written. */
export function keepKeySpellings(document: Document): void {
  visit(document, {
    Pair(_, { key }) {
      if (isScalar(key) && (typeof key.value === "number" || key.value === null)) key.value = key.source;
    },
  });
}

/** OpenAPI's `x-` keys are for other programs. */
export function isExtension(key: string): boolean {
  return key.startsWith("x-");
}

/** Lets tags such as CloudFormation's `!Sub` pass under those keys. */
export function allowTagsInExtensions(document: Document): void {
  if (document.warnings.length === 0) return;
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isExtension(String(key)) || !isNode(value)) return undefined;
      const [start = 0, end = 0] = [key.range?.[0], value.range?.[1]];
      document.warnings = document.warnings.filter(({ pos: [at] }) => at < start || at > end);
      return visit.SKIP;
    },
  });
}
