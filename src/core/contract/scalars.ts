// Numbers and text within a schema's bounds.
import { generateSync } from "json-schema-faker";
import { between, type Random } from "../draws.js";
import { matchesPattern } from "./pattern/matcher.js";
import { plausibleRange, plausibleText } from "./plausible.js";
import { NoValue, type Shape } from "./shape.js";

export const MAX_GENERATED_CHARS = 1_000_000;
const MAX_PATTERN_CHARS = 100_000;
const PATTERN_TRIES = 20;

export function numberFor(shape: Shape, whole: boolean, field: string, random: Random, wide: boolean): number {
  const { least: usualLeast, most: usualMost, decimals } = plausibleRange(field);
  const [above, below] = [shape.least("exclusiveMinimum", -Infinity), shape.most("exclusiveMaximum")];
  const [least, most] = [Math.max(above, shape.least("minimum", -Infinity)), Math.min(below, shape.most("maximum"))];
  const multiples = shape.all("multipleOf").map(Number);
  if (whole && !multiples.some(Number.isInteger)) multiples.push(1);
  const step = multiples.length > 0 ? commonMultiple(multiples) : decimals && most - least > 0.02 ? 0.01 : 1;
  const at = (steps: number): number => (step % 1 === 0 ? steps * step : Number((steps * step).toPrecision(15)));
  let [first, last] = [Math.ceil(least / step - 1e-9), Math.floor(most / step + 1e-9)];
  if (at(first) <= above) first++;
  if (at(last) >= below) last--;
  if (first > last) return (least + most) / 2;

  const reach = wide ? 1_000_000 : Math.floor((usualMost - usualLeast) / step);
  const from = Math.max(first, Math.min(Math.ceil(usualLeast / step), last - reach));
  return at(between(random, from, Math.min(last, from + reach))) + 0;
}

function commonMultiple(steps: number[]): number {
  return steps.reduce((a, b) => {
    const times = Array.from({ length: 1000 }, (_, at) => at + 1).find(
      (n) => Math.abs((((a * n) / b + 0.5) % 1) - 0.5) < 1e-9,
    );
    return Number((a * (times ?? b)).toPrecision(15));
  });
}

export function textFor(shape: Shape, field: string, random: Random, clockMs: number, wide: boolean): string {
  const [least, most] = [shape.least("minLength", 0), shape.most("maxLength")];
  if (least > MAX_GENERATED_CHARS) throw new NoValue(`minLength is over the limit of ${MAX_GENERATED_CHARS}`);
  const [format] = shape.all("format").map(String);
  const patterns = shape.all("pattern").map(String);
  const matches = (text: string): boolean => patterns.every((pattern) => matchesPattern(pattern, text));
  const usual = plausibleText(field, format, random, clockMs);
  const varied = wide && !format ? `${between(random, 0, 36 ** 6).toString(36)} ${usual}` : usual;
  let text = varied.padEnd(least, ` ${varied}`).slice(0, most);
  // A pattern that backtracks badly would stall on text that was not made for it.
  const [pattern] = patterns;
  if (pattern === undefined || (format && matches(text))) return text;

  if (longestMatch(pattern) > MAX_PATTERN_CHARS) throw new NoValue(`the pattern ${pattern} asks for too much text`);
  const bounds = { minLength: least, ...(most < Infinity && { maxLength: most }) };
  for (let tries = 0; tries < PATTERN_TRIES; tries++) {
    text = String(generateSync({ type: "string", pattern, ...bounds }, { seed: between(random, 1, 2 ** 31 - 1) }));
    if (text.length >= least && text.length <= most && matches(text)) break;
  }
  return text;
}

/** About how much text a pattern can expand to, taking an open repeat as ten. */
function longestMatch(pattern: string): number {
  const groups = [0];
  for (const [, atom, repeat = ""] of pattern.matchAll(/(\\.|\[(?:\\.|[^\]\\])*\]|.)([*+]|\{[\d,]+\})?/gs)) {
    if (atom === "(") groups.push(0);
    else {
      const size = atom === ")" && groups.length > 1 ? (groups.pop() as number) : 1;
      const times = repeat ? Math.max(...(repeat.match(/\d+/g) ?? [10]).map(Number)) : 1;
      groups.push((groups.pop() as number) + size * times);
    }
  }
  return Math.max(...groups);
}
