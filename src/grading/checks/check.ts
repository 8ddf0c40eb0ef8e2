import type * as z from "zod";
import type { CheckResult } from "../documents.js";
import type { Evidence } from "../evidence.js";
import type { Dimension } from "../scenario/scenario.js";

export type Finding = Pick<CheckResult, "status" | "expected" | "observed" | "reason" | "evidence_refs"> &
  Partial<Pick<CheckResult, "dimension">>;

/** One narrow judgement of an attempt. */
export interface Check<Shape extends z.ZodRawShape = z.ZodRawShape> {
  id: string;
  dimension: Dimension | null;
  /** What a scenario may set under `checks`, each with its default. */
  settings?: Shape;
  /** Unless a scenario says otherwise. */
  advisory?: true;
  /** Gives nothing where it does not apply. */
  judge(evidence: Evidence, settings: z.output<z.ZodObject<Shape>>): Finding | Finding[] | undefined;
}

export function defineCheck<Shape extends z.ZodRawShape>(check: Check<Shape>): Check<Shape> {
  return check;
}
