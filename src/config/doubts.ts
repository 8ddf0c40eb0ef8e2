// Valid YAML that may not say what its writer meant.
import { isMap, isScalar, isSeq, type Pair, type Scalar } from "yaml";
import { hasLostDigits, isBare, readAs, type ScalarValue } from "./scalars.js";

export interface Doubt {
  node: Scalar;
  /** The keys that lead to it. */
  keys: string[];
  message: string;
  /** What else it may mean. */
  other?: ScalarValue;
  /** Part of the text is missing from the value. */
  isCut?: boolean;
  /** Our own files are refused for it, since the number cannot be what was meant. */
  isMistake?: boolean;
}

type Found = Omit<Doubt, "node" | "keys"> | undefined;

const MAX_SHOWN_CHARS = 60;
const LEADING_ZERO = /^0\d+$/;
/** YAML 1.1 has `y` and `n` too, but few of its parsers do, and they are common as names. */
const OLD_SPELLING = /^(yes|no|on|off|-?\d+(_\d{3})+)$/i;
/** `.5` and `1e-6` are nothing but numbers, and `readableYaml` writes the other two. */
const ONLY_A_NUMBER = /^-?(\.\d+|[\d.]+e[-+]\d+|\d{16,}\.0|0)$/i;
/** Under such a name, `19.90` is no version or code. */
const QUANTITY =
  /(^|_)(price|amount|(sub)?total|cost|balance|fee|tax|discount|rate|rating|score|weight|percent|temperature|lat(itude)?|lon(gitude)?|lng|usd|eur)s?(_per_|$)/;

/** Those at or under `node`, in the order of the text. The type of a `settled` scalar is known from its place. */
export function doubtsIn(node: unknown, text: string, settled: ReadonlySet<Scalar>): Doubt[] {
  const doubts: Doubt[] = [];
  const visit = (node: unknown, keys: string[]): void => {
    if (isSeq(node)) for (const item of node.items) visit(item, keys);
    if (isScalar(node)) {
      const key = keys.at(-1) ?? "";
      const byType = settled.has(node) ? undefined : (lostNumber(node, key) ?? otherType(node, key));
      for (const found of [notFinite(node) ?? byType, cutText(node, text)])
        if (found) doubts.push({ ...found, node, keys });
    }
    if (!isMap(node)) return;
    for (const [index, { key, value }] of node.items.entries()) {
      if (value !== null) visit(value, [...keys, String(key)]);
      else if (node.flow && isScalar(key) && node.items[index - 1]?.value !== null)
        doubts.push({ node: key, keys, isCut: true, ...keyAlone(key, node.items[index - 1]) });
    }
  };
  visit(node, []);
  return doubts;
}

/** The one kind that JSON has: a number that cannot be what was meant. */
export function numberMistake(node: Scalar, key: string): Doubt | undefined {
  const found = notFinite(node) ?? lostNumber(node, key);
  return found && { ...found, node, keys: [key] };
}

function shown(text: string): string {
  return `"${text.length > MAX_SHOWN_CHARS ? `${text.slice(0, MAX_SHOWN_CHARS)}…` : text}"`;
}

/** `{text: Sorry, try later}` */
function keyAlone({ source = "" }: Scalar, before?: Pair): NonNullable<Found> {
  const found = `${shown(source)} is read as a key with no value`;
  if (/^\w+:\S/.test(source)) return { message: `${found}. Put a space after the colon` };
  if (!before) return { message: `${found}. Give it one, or put text that holds { } in quotes` };
  const remedy = /^\d{3}\b/.test(source) ? "Write a number without commas" : "Put text that holds a comma in quotes";
  const message = `the comma ends the value of ${shown(String(before.key))}, and ${found}. ${remedy}`;
  return { message, isMistake: LEADING_ZERO.test(source) };
}

/** `order #1234`. A comment is set off by a space after its `#`, or by more than one before it. */
function cutText(node: Scalar, text: string): Found {
  if (node.type !== "PLAIN" || !node.range) return undefined;
  const { source = "", value } = node;
  const comment = /[ \t]*#.*/y;
  comment.lastIndex = node.range[1];
  const rest = comment.exec(text)?.[0].trimEnd();
  if (rest === undefined) return undefined;
  const isText = typeof value === "string" || source === "";
  const leavesQuoteOpen = ['"', "'", "`"].some(
    (quote) => new RegExp(`(^|[\\s(=])${quote}[^${quote}]*$`).test(source) && rest.includes(quote),
  );
  if (!/^\s*#\d/.test(rest) && !(isText && (/^ ?#([^\s#]|( \d+)?$)/.test(rest) || leavesQuoteOpen))) return undefined;
  const left = source === "" ? "is empty" : `is only ${shown(source)}`;
  return {
    isCut: true,
    other: (source + rest).trim(),
    message: `${shown(rest.trim())} is read as a comment, so the value ${left}. Put the whole value in quotes, or start a comment with two spaces and "# "`,
  };
}

function notFinite({ source, value }: Scalar): Found {
  if (typeof value !== "number" || Number.isFinite(value)) return undefined;
  return { isMistake: true, message: `${source} is not a JSON number. Put it in quotes if it is text` };
}

function lostNumber(node: Scalar, key: string): Found {
  const { source = "", value } = node;
  // Schemas give the ends of the 64-bit range as bounds, where the last digits do not matter.
  if (hasLostDigits(node) && !/^(exclusive)?m(in|ax)/i.test(key))
    return { isMistake: true, message: `${source} has more digits than a number can hold. Put it in quotes` };
  if (typeof value === "number" && LEADING_ZERO.test(source))
    return { isMistake: true, message: `${source} would lose its leading zero. Put it in quotes, or drop the zero` };
  return undefined;
}

/** `paid: no` and `phone: +14155550100` */
function otherType(node: Scalar, key: string): Found {
  if (!isBare(node)) return undefined;
  const { source = "", value } = node;
  if (typeof value === "string" && OLD_SPELLING.test(source)) {
    const other = readAs("boolean", node) ?? readAs("number", node);
    return { other, message: `${source} is read as text. Write ${other}, or "${source}" in quotes if it is text` };
  }
  if (typeof value !== "number" || String(value) === source || hasLostDigits(node) || ONLY_A_NUMBER.test(source))
    return undefined;
  if (
    /^([-+]?\d*\.\d*|\+\d{1,6})$/.test(source) &&
    QUANTITY.test(key.replace(/-|\B(?=[A-Z][a-z])/g, "_").toLowerCase())
  )
    return undefined;
  const message = `${source} is read as the number ${value}. Write "${source}" in quotes if it is text, or else ${value}`;
  return { other: source, message };
}
