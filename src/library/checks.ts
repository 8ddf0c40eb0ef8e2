import * as z from "zod";
import { choice, exactly } from "../core/fields.js";
import type { Check as GradingCheck } from "../grading/checks/check.js";
import { CHECKS } from "../grading/checks/table.js";
import { DIMENSIONS } from "../grading/scenario/scenario.js";
import { callable, checked } from "./options.js";
import type { Check } from "./types.js";

const checkSchema = z.object({
  id: z
    .string()
    .regex(/^[a-z][a-z0-9_]*$/, "must be in snake_case")
    .refine((id) => !CHECKS.some((check) => check.id === id), "is the id of a built-in check. Choose another"),
  dimension: choice("dimension", DIMENSIONS),
  judge: callable(),
});

export const checksSchema = z
  .array(checkSchema)
  .refine((checks) => new Set(checks.map(({ id }) => id)).size === checks.length, "two checks have the same id");

const findingSchema = exactly({
  status: choice("status", ["PASS", "FAIL", "INCONCLUSIVE"]),
  reason: z.string(),
  expected: z.string().optional(),
  evidence_refs: z.array(z.string().regex(/^(call|turn):\d+$/, "must be like call:2 or turn:1")).default([]),
});

/** A user's check gets its own copy of the evidence. Whatever it gives that is no finding is an error, never a pass. */
export function gradingCheck(check: Check): GradingCheck {
  return {
    id: check.id,
    dimension: check.dimension,
    judge(evidence) {
      const given: unknown = check.judge(structuredClone(evidence));
      if (given === undefined) return undefined;
      if (given instanceof Promise) {
        given.catch(() => {});
        throw new Error("judge may not be async: it reads only the evidence that it is given");
      }
      const { expected = `${check.id} holds`, ...finding } = checked("its finding", findingSchema, given);
      return { ...finding, expected, observed: finding.reason };
    },
  };
}
