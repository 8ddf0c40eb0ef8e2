import type * as z from "zod";
import { UserError } from "../core/errors.js";
import { describeIssues, type Path } from "../core/issues.js";
import { type Json, valueAt } from "../core/json.js";
import type { Source } from "./text-source.js";

/** A path, or what a file there would hold. */
export type Input = string | object;

/** A value from a program, as the schema reads it. A mistake is placed by its keys, since there is no line. */
export function checkValue<T>(name: string, schema: z.ZodType<T>, value: unknown, at: Path = []): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const lines = describeIssues(error.issues).map(
    ({ path, message }) => `${placeIn(name, [...at, ...path])}: ${message}`,
  );
  throw new UserError(lines.join("\n"));
}

/** Paths in it are relative to the working folder. */
export function inlineSource(name: string, given: object): Source {
  const value: Json = JSON.parse(JSON.stringify(given));
  const check: Source["check"] = (schema, path = []) => checkValue(name, schema, valueAt(value, path), path);
  return {
    file: name,
    value,
    check,
    peek: check,
    where: (path) => placeIn(name, path),
    problem: (path, message) => `${placeIn(name, path)}: ${message}`,
  };
}

function placeIn(name: string, path: Path): string {
  return path.length > 0 ? `${name}: ${path.join(".")}` : name;
}
