// The file of `calibrate`. Its shapes only ever gain optional fields.

import * as z from "zod";
import type { Check } from "../../checks/check.js";
import { CHECKS } from "../../checks/table.js";
import { choice, mapping, nonBlank } from "../../core/fields.js";
import { traceDocumentSchema } from "../../core/replay/document-schema.js";
import type { AttemptTrace } from "../../evidence/archive.js";
import type { Execution } from "../../evidence/examination.js";
import { turnSchema } from "../../evidence/turn-schema.js";
import { scenarioSchema } from "../../scenario/schema.js";

export const CALIBRATION_FORMAT = 1;

/** `NOT_APPLICABLE`: the check should have nothing to say. */
export const LABELS = ["PASS", "FAIL", "INCONCLUSIVE", "ERROR", "NOT_APPLICABLE"] as const;
export type CheckLabel = (typeof LABELS)[number];

export interface CalibrationCase {
  id: string;
  /** Why the labels are what they are. */
  note?: string;
  /** By `check_id`. A check that is not named is not measured. Of several results of one check, the worst counts. */
  expected: Record<string, CheckLabel>;
  /** Of the attempt as a whole. The judge is measured against it. */
  expected_verdict?: "PASS" | "FAIL";
  /** As `toolquake export` writes it. */
  attempt: AttemptTrace;
  /** What came of running the agent's files. Calibration never runs them. */
  execution?: Execution;
}

export interface CalibrationFile {
  format: typeof CALIBRATION_FORMAT;
  /** Who or what gave the labels. Every report repeats it. */
  labelled_by?: string;
  cases: CalibrationCase[];
}

export function calibrationSchema(ownChecks: readonly Check[] = []): z.ZodType<CalibrationFile> {
  const checks = [...CHECKS, ...ownChecks];
  const label = choice("status", LABELS).optional();
  const one = mapping({
    id: nonBlank,
    note: z.string().optional(),
    expected: z.preprocess((value) => value ?? {}, mapping(Object.fromEntries(checks.map(({ id }) => [id, label])))),
    expected_verdict: choice("verdict", ["PASS", "FAIL"]).optional(),
    attempt: z
      .looseObject({ scenario: scenarioSchema(undefined, checks), turns: z.array(turnSchema) })
      .pipe(traceDocumentSchema as never),
    execution: z.looseObject({ entry: z.string(), ending: z.string() }).optional(),
  }).refine(({ expected, expected_verdict }) => expected_verdict || Object.keys(expected).length > 0, {
    error: 'has no label. Give it "expected" or "expected_verdict"',
    when: ({ issues }) => issues.length === 0,
  });
  const cases = z
    .array(one)
    .min(1, "must not be empty")
    .superRefine((all, context) => {
      const seen = new Set<string>();
      for (const [index, { id }] of all.entries()) {
        const message = `an earlier case has the id "${id}" too`;
        if (seen.has(id)) context.addIssue({ code: "custom", path: [index, "id"], message });
        seen.add(id);
      }
    });
  const format = z.literal(CALIBRATION_FORMAT, {
    error: `this toolquake reads calibration files with "format": ${CALIBRATION_FORMAT}`,
  });
  return mapping({ format, labelled_by: z.string().optional(), cases }) as never;
}
