// JMESPath's functions: ours for times, quicker ones that give what the library's give, and the steps that each takes.
import {
  type TreeInterpreter,
  TYPE_ANY,
  TYPE_ARRAY,
  TYPE_ARRAY_NUMBER,
  TYPE_ARRAY_STRING,
  TYPE_EXPREF,
  TYPE_NUMBER,
  TYPE_OBJECT,
  TYPE_STRING,
} from "@jmespath-community/jmespath";
import { sum } from "../collections.js";
import { isObject, type Json } from "../json.js";
import { formatTime, parseTime } from "../time.js";
import { spend, spendOn, stepsToList } from "./budget.js";

type Library = typeof TreeInterpreter;

const CALL_STEPS = 16;

/** To go once through a text, a list or a mapping, but not into what it holds. */
export function stepsToScan(value: Json | undefined): number {
  if (typeof value === "string") return value.length >> 3;
  return Array.isArray(value) ? value.length : isObject(value) ? stepsToList(Object.keys(value).length) : 0;
}

const scans = (times: number) => (args: Json[]) => times * sum(args.map(stepsToScan));
const lengthOf = (value?: Json): number => (typeof value === "string" || Array.isArray(value) ? value.length : 0);
const padding = ([, width]: Json[]): number => Math.max(0, Number(width) || 0) / 4;
/** At worst, most of what is sought is compared at every place. */
const search = ([text, sought]: Json[]): number =>
  typeof text === "string"
    ? (text.length / 8) * (1 + lengthOf(sought) / 64)
    : (lengthOf(text) / 2) * (1 + lengthOf(sought) / 128);

/** Paid before the function runs, since some make far more than they are given. The others scan their arguments. */
const STEPS: Record<string, (args: Json[]) => number> = {
  type: () => 0,
  not_null: () => 0,
  to_array: () => 0,
  length: ([value]) => (Array.isArray(value) ? 0 : stepsToScan(value)),
  starts_with: ([, start]) => stepsToScan(start),
  ends_with: ([, end]) => stepsToScan(end),
  contains: search,
  find_first: search,
  find_last: (args) => 4 * search(args),
  epoch: ([time]) => 60 + lengthOf(time),
  iso_time: () => 80,
  pad_left: padding,
  pad_right: padding,
  items: scans(2),
  merge: scans(3),
  from_items: scans(30),
  group_by: scans(10),
  zip: scans(6),
  sort: ([list]) => lengthOf(list) * (typeof (list as Json[])?.[0] === "number" ? 200 : 1),
  reverse: ([value]) => lengthOf(value) * (typeof value === "string" ? 6 : 1),
  split: ([text, at]) => search([text ?? null, at ?? null]) + 4 * occurrences(text, at),
  join: ([glue, list]) => sum([list].flat().map((item) => 3 + (lengthOf(glue) + lengthOf(item)) / 8)),
  replace([text = null, old = null, by, count]) {
    if (!count) return search([text, old]) + occurrences(text, old) * (6 + lengthOf(by) / 8);
    // Each round may search and copy all that the earlier ones made, and `$'` in the new text doubles it.
    const rounds = Math.max(0, Number(count) || 0);
    const growth = /\$[`']/.test(String(by)) ? lengthOf(by) ** rounds : 1;
    const added = rounds * lengthOf(by) * (String(by).includes("$&") ? lengthOf(old) + 1 : 1);
    return rounds * (10 + (growth * (lengthOf(text) + added)) / 64);
  },
  to_string([value]) {
    if (typeof value !== "string") spendOn(value, 8);
    return 0;
  },
};
const scanOnce = scans(1);

function occurrences(text?: Json, part?: Json): number {
  if (typeof text !== "string" || typeof part !== "string") return 0;
  if (part === "") return text.length;
  spend(Math.ceil(search([text, part])));
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

export function spendOnCall(name: string, args: Json[]): void {
  spend(CALL_STEPS + Math.ceil((STEPS[name] ?? scanOnce)(args) || 0));
}

export function addFunctions(interpreter: Library): void {
  const { runtime } = interpreter;
  const define = <Args>(name: string, types: number[][], run: (args: Args) => Json, optional = Infinity): void => {
    const signature = types.map((one, at) => ({ types: one, optional: at >= optional }));
    runtime.register<string>(name, (args) => run(args as Args), signature, { override: true });
  };

  define("epoch", [[TYPE_ANY]], ([time]: Json[]) => {
    const epochMs = typeof time === "string" ? parseTime(time) : undefined;
    return epochMs === undefined ? null : epochMs / 1000;
  });
  define("iso_time", [[TYPE_NUMBER]], ([seconds]: Json[]) => formatTime(Number(seconds) * 1000));

  // The library's own pair orders text by the machine's locale, which would make a trace depend on where it ran.
  const bestBy =
    (beats: (a: string, b: string) => boolean) =>
    ([items]: [string[]]) =>
      items.reduce<string | null>((best, item) => {
        spend(1 + stepsToScan(item));
        return best === null || beats(item, best) ? item : best;
      }, null);
  define("max", [[TYPE_ARRAY_NUMBER, TYPE_ARRAY_STRING]], bestBy((a, b) => a > b));
  define("min", [[TYPE_ARRAY_NUMBER, TYPE_ARRAY_STRING]], bestBy((a, b) => a < b));

  // The library makes a list of a text's characters to count them, and two for each comparison.
  define("length", [[TYPE_STRING, TYPE_ARRAY, TYPE_OBJECT]], ([value]: [string | Json[]]) => {
    if (typeof value !== "string") return (Array.isArray(value) ? value : Object.keys(value)).length;
    if (!/[\ud800-\udbff]/.test(value)) return value.length;
    spend(value.length);
    let count = 0;
    for (const _ of value) count++;
    return count;
  });
  define("sort", [[TYPE_ARRAY_STRING, TYPE_ARRAY_NUMBER]], ([items]: [string[]]) =>
    items.toSorted(typeof items[0] === "string" ? byCodePoints : undefined));
  define("sort_by", [[TYPE_ARRAY], [TYPE_EXPREF]], ([items, key]: [Json[], Parameters<Library["visit"]>[0]]) => {
    let wanted: Json | undefined;
    const keyed = items.map((item) => {
      spend(CALL_STEPS);
      const value = interpreter.visit(key, item) as Json;
      const type = runtime.callFunction("type", [value]) as string;
      wanted ??= type;
      if (wanted !== "number" && wanted !== "string") throw new Error(`Invalid type: unexpected type (${type})`);
      if (type !== wanted) throw new Error(`Invalid type: expected (${wanted}), received ${type}`);
      return { item, value: value as never };
    });
    return keyed
      .sort((a, b) => (wanted === "string" ? byCodePoints : bySize)(a.value, b.value))
      .map(({ item }) => item);
  });

  // The library's pattern for the right end takes time by the square of a line's length.
  const trimmer =
    (left: boolean, right: boolean) =>
    ([text, chars]: [string, string?]) => {
      const isTrimmed = (at: number): boolean => {
        spend(3 + stepsToScan(chars));
        return chars ? chars.includes(text.charAt(at)) : /[\s\x85]/.test(text.charAt(at));
      };
      let [from, to] = [0, text.length];
      while (right && to > from && isTrimmed(to - 1)) to--;
      while (left && from < to && isTrimmed(from)) from++;
      return text.slice(from, to);
    };
  define("trim", [[TYPE_STRING], [TYPE_STRING]], trimmer(true, true), 1);
  define("trim_left", [[TYPE_STRING], [TYPE_STRING]], trimmer(true, false), 1);
  define("trim_right", [[TYPE_STRING], [TYPE_STRING]], trimmer(false, true), 1);
}

function bySize(a: number, b: number): number {
  spend(3);
  return a - b;
}

/** Never zero, like the library's, which decides the order of equal keys. */
function byCodePoints(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let at = 0;
  while (at < shared && a.codePointAt(at) === b.codePointAt(at)) at++;
  spend(5 + (at >> 1));
  return (a.codePointAt(at) ?? -1) > (b.codePointAt(at) ?? -1) ? 1 : -1;
}
