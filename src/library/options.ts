// A caller in JavaScript has no compiler to catch a misspelt option, which would otherwise mean a test without faults.
import * as z from "zod";
import { UserError } from "../core/errors.js";
import { instant, oneOrMore } from "../core/fields.js";
import { describeIssues } from "../core/issues.js";

export const SETUP_OPTIONS = {
  contracts: oneOrMore(z.string()).optional(),
  profile: oneOrMore(z.string()).optional(),
  state: z.string().optional(),
  clock: instant.optional(),
  seed: z.string().optional(),
  timeScale: z.number().min(0).max(1000).optional(),
  port: z.int().min(0).max(65_535).optional(),
  db: z.string().min(1).default(":memory:"),
};

export function callable<T>(): z.ZodType<T> {
  return z.custom<T>((value) => typeof value === "function", "must be a function");
}

export function checked<T>(what: string, schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const lines = describeIssues(error.issues).map(({ path, message }) =>
    [what, path.join("."), message].filter(Boolean).join(": "),
  );
  throw new UserError(lines.join("\n"));
}
