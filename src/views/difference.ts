import { diffLines } from "diff";
import { cut } from "./value.js";

/** A stretch of text that both sides have, or only one of them. */
export interface Stretch {
  text: string;
  in: "both" | "truth" | "delivery";
  /** A comma that only one side needs. It is no difference in itself. */
  isComma?: true;
}

const MAX_EDITS = 200;
const MAX_COMPARED_LINES = 20_000;
const CONTEXT_CHARS = 400;
const MAX_STRETCH_CHARS = 2000;

const linesOf = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** What a tool answered against the body that the agent got, which is null where none came. */
export function differenceOf(output: unknown, body: string | null): Stretch[] {
  const sent = typeof output === "string" && body && output.startsWith(body) ? output : JSON.stringify(output);
  if (body === sent || body === output) return [{ text: body === output ? String(body) : linesOf(output), in: "both" }];
  if (body && sent.startsWith(body)) {
    return [
      { text: body, in: "both" },
      { text: sent.slice(body.length), in: "truth" },
    ];
  }
  const delivered = parsed(body ?? "");
  if (delivered === undefined) return aroundTheChange(linesOf(output), body ?? "");
  return wrapped(output, delivered) ?? differenceOfValues(output, delivered);
}

export function differenceOfValues(first: unknown, second: unknown): Stretch[] {
  const [truth, delivered] = [linesOf(first), linesOf(second)];
  const oneWay = grown(truth, delivered, "delivery") ?? grown(delivered, truth, "truth");
  if (oneWay) return oneWay;
  const comparable = (truth + delivered).split("\n").length <= MAX_COMPARED_LINES;
  const changes = comparable ? diffLines(truth, delivered, { maxEditLength: MAX_EDITS }) : undefined;
  return (
    changes?.map(({ value, added, removed }) => ({
      text: value,
      in: added ? "delivery" : removed ? "truth" : "both",
    })) ?? aroundTheChange(truth, delivered)
  );
}

/** Where the whole output was delivered as a field of something else. */
function wrapped(output: unknown, delivered: unknown): Stretch[] | undefined {
  const [inner, outer] = [JSON.stringify(output), JSON.stringify(delivered)];
  if (!outer.startsWith("{") || !Object.values(delivered as object).some((field) => JSON.stringify(field) === inner))
    return undefined;
  const at = outer.indexOf(`:${inner}`) + 1;
  return [
    { text: outer.slice(0, at), in: "delivery" },
    { text: inner, in: "both" },
    { text: outer.slice(at + inner.length), in: "delivery" },
  ];
}

/** Where one layout is the other with more lines, or longer strings, however many. `side` is that of the larger. */
function grown(smaller: string, larger: string, side: Stretch["in"]): Stretch[] | undefined {
  if (/^(\{\}|\[\])\n/.test(smaller) && larger[0] === smaller[0] && larger !== smaller) {
    return [
      { text: larger.slice(0, 1), in: "both" },
      { text: larger.slice(1, -2), in: side },
      { text: larger.slice(-2), in: "both" },
    ];
  }
  const stretches: Stretch[] = [];
  const add = (text: string, where: Stretch["in"], isComma?: true): void => {
    const last = stretches.at(-1);
    if (last?.in === where && last.isComma === isComma) last.text += text;
    else if (text) stretches.push({ text, in: where, ...(isComma && { isComma }) });
  };
  const sought = smaller.split("\n").slice(0, -1);
  let found = 0;
  for (const line of larger.split("\n").slice(0, -1)) {
    const wanted = sought[found] ?? "";
    const [want, have] = [wanted.replace(/,$/, ""), line.replace(/,$/, "")];
    const isLonger =
      want.endsWith('"') && have.endsWith('"') && have.startsWith(want.slice(0, -1)) && keyIn(want) === keyIn(have);
    if (!wanted || (want !== have && !isLonger)) {
      add(`${line}\n`, side);
      continue;
    }
    found++;
    add(want.slice(0, -1), "both");
    add(have.slice(want.length - 1, -1), side);
    add(want.slice(-1), "both");
    if (want !== wanted && have !== line) add(",", "both");
    else if (have !== line) add(",", side, true);
    else if (want !== wanted) add(",", side === "truth" ? "delivery" : "truth", true);
    add("\n", "both");
  }
  return found === sought.length ? stretches : undefined;
}

const keyIn = (line: string): string | undefined => /^ *"(?:[^"\\]|\\.){0,1000}": /.exec(line)?.[0];

/** Shortens a long stretch. One that both sides have keeps its two ends, which border on the differences. */
export function abridged({ text, in: side }: Stretch): string {
  if (side !== "both" || text.length <= MAX_STRETCH_CHARS) return cut(text, MAX_STRETCH_CHARS);
  return `${cut(text.slice(0, -CONTEXT_CHARS), MAX_STRETCH_CHARS - CONTEXT_CHARS)} …${text.slice(-CONTEXT_CHARS)}`;
}

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/** For texts too unlike to align: the lines that they start with alike, and then the rest of each. */
function aroundTheChange(truth: string, delivered: string): Stretch[] {
  let alike = 0;
  while (alike < truth.length && truth[alike] === delivered[alike]) alike++;
  const start = truth.slice(0, alike).lastIndexOf("\n") + 1;
  const stretches: Stretch[] = [
    { text: truth.slice(0, start), in: "both" },
    { text: truth.slice(start), in: "truth" },
    { text: delivered.slice(start), in: "delivery" },
  ];
  return stretches.filter(({ text }) => text);
}
