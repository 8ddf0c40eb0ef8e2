import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import type { Check } from "../checks/check.js";
import { builtInCheck } from "../checks/table.js";
import { existing } from "../config/files.js";
import { checkValue } from "../config/inline.js";
import { messageOf, UserError } from "../core/errors.js";
import { callable, choice, exactly } from "../core/fields.js";
import type { Path } from "../core/issues.js";
import type { Evidence } from "../evidence/evidence.js";
import { DIMENSIONS } from "../scenario/scenario.js";

const checkSchema = z.object({
  id: z
    .string()
    .regex(/^[a-z][a-z0-9_]*$/, "must be in snake_case")
    .refine((id) => !builtInCheck(id), "is the id of a built-in check. Choose another"),
  dimension: choice("dimension", DIMENSIONS),
  judge: callable<(evidence: Evidence) => unknown>(),
});

const checksSchema = z
  .array(checkSchema)
  .refine((checks) => new Set(checks.map(({ id }) => id)).size === checks.length, "two checks have the same id");

const findingSchema = exactly({
  status: choice("status", ["PASS", "FAIL", "INCONCLUSIVE"]),
  reason: z.string(),
  expected: z.string().optional(),
  evidence_refs: z.array(z.string().regex(/^(call|turn):\d+$/, "must be like call:2 or turn:1")).default([]),
});

/** A user's check gets its own copy of the evidence. Whatever it gives that is no finding is an error, never a pass. */
export function customChecks(name: string, given: unknown, at: Path = []): Check[] {
  return checkValue(name, checksSchema, given, at).map(({ id, dimension, judge }, index) => ({
    id,
    dimension,
    needs: "conversation",
    failure: dimension === "process_robustness" ? "misbehaviour" : "expectation",
    evaluate(evidence) {
      const said = judge.call((given as unknown[])[index], structuredClone(evidence));
      if (said === undefined) return undefined;
      if (said instanceof Promise) {
        said.catch(() => {});
        throw new Error("judge may not be async: it reads only the evidence that it is given");
      }
      const { expected = `${id} holds`, ...finding } = checkValue("its finding", findingSchema, said);
      return { ...finding, expected, observed: finding.reason };
    },
  }));
}

/** From a module whose default export is a list of them. */
export async function loadChecks(file?: string): Promise<Check[]> {
  if (file === undefined) return [];
  const module = await import(pathToFileURL(resolve(existing(file))).href).catch((error) => {
    throw new UserError(`${file}: the checks did not load (${messageOf(error)}). --checks takes a JavaScript module`);
  });
  if (!Array.isArray(module.default))
    throw new UserError(
      `${file}: its default export must be a list of checks, as in export default [{ id, dimension, judge }]`,
    );
  return customChecks(file, module.default);
}
