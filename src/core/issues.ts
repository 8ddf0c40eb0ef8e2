import type * as z from "zod";
import { UserError } from "./errors.js";
import { pointerTo } from "./json.js";

export type Path = readonly PropertyKey[];

const MAX_REPORTED = 10;
const KINDS: Record<string, string> = {
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
  array: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** zod's issues in plain words, one for each mistake. Parse with `reportInput`. `inKey` marks a mistake in a key. */
export function describeIssues(issues: readonly z.core.$ZodIssue[]): { path: Path; message: string; inKey?: true }[] {
  return issues.flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") return [{ path: issue.path, message: describe(issue) }];
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => ({
      path: [...issue.path, key],
      message: messages[index] ?? issue.message,
      inKey: true as const,
    }));
  });
}

/** The same, placed by JSON pointer: for what a machine wrote, where a line would say nothing. */
export function pointedIssues(error: z.ZodError, at = ""): { pointer: string; message: string }[] {
  return describeIssues(error.issues).map(({ path, message }) => ({
    pointer: path.map(String).reduce(pointerTo, at),
    message,
  }));
}

/** A machine-written file's value as the schema reads it. */
export function checkDocument<T>(schema: z.ZodType<T>, value: unknown, file: string, at = ""): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const lines = pointedIssues(error, at).map(({ pointer, message }) => `${file}: at ${pointer || "/"}: ${message}`);
  throw new UserError(lines.slice(0, MAX_REPORTED).join("\n"));
}

function describe(issue: z.core.$ZodIssue): string {
  const key = issue.path.findLast((step) => typeof step === "string");
  const subject = key === undefined ? "this" : typeof issue.path.at(-1) === "number" ? `each of "${key}"` : `"${key}"`;
  const message = /^(Invalid |Too (small|big))/.test(issue.message) ? rephrase(issue) : issue.message;
  // Our own messages either stand alone or continue the key's name.
  return /^(must|is|has) /.test(message) ? `${subject} ${message}` : message;
}

function rephrase(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== "custom") return "is missing. Add it";
  if (issue.input === null) return "is empty. Give it a value, or remove it";
  if (Number.isNaN(issue.input)) return "must be a number";
  if (issue.code === "invalid_type") {
    const given = Array.isArray(issue.input)
      ? "a list"
      : typeof issue.input === "object"
        ? "a mapping"
        : JSON.stringify(issue.input).slice(0, 60);
    return `must be ${KINDS[issue.expected] ?? issue.expected}, not ${given}`;
  }
  if (issue.code === "too_small") {
    return issue.origin === "string" || issue.origin === "array"
      ? "must not be empty"
      : `must be ${issue.inclusive ? "at least" : "over"} ${issue.minimum}`;
  }
  return issue.code === "too_big" ? `must be at most ${issue.maximum}` : `is not valid: ${issue.message}`;
}
