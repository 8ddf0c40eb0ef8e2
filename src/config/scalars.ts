// YAML gives a scalar its type by its looks. These are the other types that the same characters can have.
import type { Scalar } from "yaml";
import type * as z from "zod";

export type ScalarValue = string | number | boolean;

const TRUE = /^(true|yes|y|on)$/i;
const FALSE = /^(false|no|n|off)$/i;
const NUMBER = /^-?\d+(_\d{3})*(\.\d+)?$/;

/** The scalar as a `string`, `number` or `boolean`, where it can be one. */
export function readAs(type: string, { source = "", value }: Scalar): ScalarValue | undefined {
  if (value === null) return undefined;
  if (type === typeof value) return value as ScalarValue;
  if (type === "string") return source;
  if (type === "number" && NUMBER.test(source)) return Number(source.replaceAll("_", ""));
  if (type === "boolean" && (TRUE.test(source) || FALSE.test(source))) return TRUE.test(source);
  return undefined;
}

/** The types that would put this issue right. */
export function typesWanted(issue: z.core.$ZodIssue): string[] {
  if (issue.code === "invalid_type") return [issue.expected];
  if (issue.code === "invalid_union")
    return issue.errors.flat().flatMap((one) => (one.path.length ? [] : typesWanted(one)));
  // A choice that has `on` and `off` takes true and false for them.
  return issue.code === "invalid_value" && issue.values.includes("off") ? ["boolean"] : [];
}

/** Neither quotes nor a tag say what it is. */
export function isBare(node: Scalar): boolean {
  return node.type === "PLAIN" && node.tag === undefined;
}

export function hasLostDigits({ source = "", value }: Scalar): boolean {
  return typeof value === "number" && /^-?\d+$/.test(source) && !Number.isSafeInteger(value);
}
