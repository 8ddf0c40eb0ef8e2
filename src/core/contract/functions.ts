// What we add to JMESPath, which cannot order or move times by itself.
import {
  getRegisteredFunctions,
  registerFunction,
  TYPE_ANY,
  TYPE_ARRAY_NUMBER,
  TYPE_ARRAY_STRING,
  TYPE_NUMBER,
} from "@jmespath-community/jmespath";
import { formatTime, parseTime } from "../time.js";

const OVERRIDE = { override: true, warn: false };

registerFunction(
  "epoch",
  ([time]) => {
    const epochMs = typeof time === "string" ? parseTime(time) : undefined;
    return epochMs === undefined ? null : epochMs / 1000;
  },
  [{ types: [TYPE_ANY] }],
  OVERRIDE,
);

registerFunction("iso_time", ([seconds]) => formatTime(Number(seconds) * 1000), [{ types: [TYPE_NUMBER] }], OVERRIDE);

// The library's own pair orders text by the machine's locale, which would make a trace depend on where it ran.
for (const [name, beats] of [
  ["max", (a: string, b: string): boolean => a > b],
  ["min", (a: string, b: string): boolean => a < b],
] as const) {
  registerFunction(
    name,
    ([items]) =>
      (items as string[]).reduce<string | null>(
        (best, item) => (best === null || beats(item, best) ? item : best),
        null,
      ),
    [{ types: [TYPE_ARRAY_NUMBER, TYPE_ARRAY_STRING] }],
    OVERRIDE,
  );
}

export function functionNames(): string[] {
  return getRegisteredFunctions();
}
