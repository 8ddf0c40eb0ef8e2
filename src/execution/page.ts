import { Parser } from "htmlparser2";

const REQUIRED = ["html", "head", "body"];
/** HTML lets these end without a tag. */
const MAY_STAY_OPEN = new Set(
  "p li dt dd rt rp optgroup option caption colgroup thead tbody tfoot tr td th".split(" "),
);
/** Browsers stop nesting here. */
const MAX_DEPTH = 512;
const MAX_PROBLEMS = 10;

/** What is wrong with the structure of a page. Nothing in it is run or fetched. */
export function problemsOfPage(html: string): string[] {
  const seen = new Set<string>();
  const open: { start: number; end: number }[] = [];
  const unclosed: string[] = [];
  const parser: Parser = new Parser({
    onprocessinginstruction(_, text) {
      if (seen.size === 0 && /^!doctype\s+html/i.test(text)) seen.add("!doctype");
    },
    onopentag(name) {
      if (REQUIRED.includes(name)) seen.add(name);
      if (open.push({ start: parser.startIndex, end: parser.endIndex }) > MAX_DEPTH) throw new RangeError();
    },
    onclosetag(name, implied) {
      const { start = 0, end } = open.pop() ?? {};
      // A void or self-closing element ends with its opening tag.
      if (!implied || end === parser.endIndex || MAY_STAY_OPEN.has(name) || unclosed.length >= MAX_PROBLEMS) return;
      unclosed.push(`<${name.slice(0, 40)}> on line ${html.slice(0, start).split("\n").length} is not closed`);
    },
  });
  try {
    parser.end(html);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return [`its elements are nested over ${MAX_DEPTH} deep`];
  }
  const missing = ["!doctype", ...REQUIRED].filter((name) => !seen.has(name));
  return [...missing.map((name) => `there is no <${name === "!doctype" ? "!doctype html" : name}>`), ...unclosed];
}
