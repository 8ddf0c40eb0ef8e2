// The building blocks of the zod schemas of our files.

import * as z from "zod";
import { messageOf } from "./errors.js";
import { asText, isObject, type Json, type JsonObject } from "./json.js";
import { MAX_WAIT_MS } from "./limits.js";
import { suggestion } from "./nearest.js";
import { formatTime, parseTime } from "./time.js";

/** `Tool-Name` is `tool_name`. */
export function plainSpelling(word: string): string {
  return word.trim().toLowerCase().replace(/[ -]/g, "_");
}

/** Respells the keys that are known but for their letter case. One that would then repeat stays, to be refused. */
export function respellKeys(value: unknown, known: readonly string[]): unknown {
  if (!isObject(value)) return value;
  const taken = new Set(Object.keys(value));
  const respell = (key: string): string => {
    const plain = plainSpelling(key);
    if (!known.includes(plain) || taken.has(plain)) return key;
    taken.add(plain);
    return plain;
  };
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [respell(key), field]));
}

/** An object that refuses a key which it does not know, and names the nearest. */
export function exactly<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const describe = (key: string): string => `unknown key "${key}". ${suggestion(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? issue.keys.map(describe).join("\n") : undefined),
  }) as z.ZodObject<Shape, z.core.$strict>;
}

/** A mapping in a file: `exactly`, whatever the letter case of its keys. */
export function mapping<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>, z.input<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  return z.preprocess((value) => respellKeys(value, known), exactly(shape)) as never;
}

/** One of these words, whatever its letter case. */
export function choice<const Word extends string>(noun: string, words: readonly Word[]): z.ZodType<Word, Word> {
  const respell = (value: unknown): unknown =>
    typeof value === "string" ? (words.find((word) => plainSpelling(word) === plainSpelling(value)) ?? value) : value;
  const error = ({ input }: { input?: unknown }): string | undefined =>
    input === undefined ? undefined : `unknown ${noun} ${JSON.stringify(input)}. ${suggestion(asText(input), words)}`;
  return z.preprocess(respell, z.enum(words as [Word, ...Word[]], { error })) as never;
}

/** A list, or one item that stands for a list of one. */
export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const list = z.preprocess((value) => (Array.isArray(value) || value === undefined ? value : [value]), z.array(item));
  return list.meta({ one_or_more: true });
}

/** A key that is left empty is an empty list. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => value ?? [], oneOrMore(item));
}

/** A refinement from a function that throws, with the message to show, where the value is wrong. */
export function unlessThrows<T>(
  check: (value: T) => unknown,
): (value: T, context: z.RefinementCtx, path?: PropertyKey[]) => void {
  return (value, context, path = []) => {
    try {
      check(value);
    } catch (error) {
      context.addIssue({ code: "custom", path, message: messageOf(error) });
    }
  };
}

// Users' data passes through untouched: zod's own records would drop a `__proto__` key.
export const anyJson: z.ZodType<Json, Json> = z.unknown() as never;
export const jsonObject: z.ZodType<JsonObject, JsonObject> = z
  .unknown()
  .superRefine((input, context) => {
    if (!isObject(input)) context.addIssue({ code: "invalid_type", expected: "object", input, continue: false });
  })
  .meta({ type: "object" }) as never;

export const nonBlank: z.ZodString = z.string().regex(/\S/, "must not be empty");

const SHARE = "must be from 0 to 1: write 0.05 for 5%";
export const probability: z.ZodNumber = z.number().min(0, SHARE).max(1, SHARE);
export const count: z.ZodInt = z.int().min(1);
export const waitMs: z.ZodNumber = z
  .number()
  .min(0)
  .max(MAX_WAIT_MS, `is over the limit of 10 minutes (${MAX_WAIT_MS} ms)`);
export const errorStatus: z.ZodInt = z.int().min(400).max(599);
export const statusWithBody: z.ZodInt = z
  .int()
  .refine((status) => status === 200 || (status >= 400 && status <= 599), "must be 200, or from 400 to 599");

export const instant: z.ZodType<string, string> = z.string().transform((text, context) => {
  const epochMs = parseTime(text);
  if (epochMs !== undefined) return formatTime(epochMs);
  context.addIssue({
    code: "custom",
    message: `"${text}" is not a time. Put the year first, as in 2026-01-05T09:00:00Z`,
  });
  return z.NEVER;
});

export function callable<T>(): z.ZodType<T> {
  return z.custom<T>((value) => typeof value === "function", "must be a function");
}
