import { z } from "zod";
import { contractSchema } from "../contract/schema.js";
import { State } from "../engine/state.js";
import { startingState } from "../engine/world.js";
import { anyJson, count, instant, jsonObject } from "../fields.js";
import { TRACE_ID, TRACE_ID_RULE } from "../limits.js";
import { rulesSchema } from "../profile/profile.js";
import { firedFaultSchema } from "../profile/rule.js";
import { type Call, TRACE_FORMAT, type TraceDocument, type TraceHead } from "../trace.js";
import { divergenceOf } from "./divergence.js";

export function traceDocument(head: TraceHead, calls: Call[]): TraceDocument {
  const state = new State(startingState(head.setup));
  for (const { changes } of calls) for (const change of changes) state.apply(change);
  const divergence = head.pins && divergenceOf(head.pins, calls, head.setup);
  return { format: TRACE_FORMAT, ...head, state: state.data, calls, ...(divergence && { divergence }) };
}

const headers = z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[\t -~]*$/));
const status = z.int().min(200).max(599);
const result = z.looseObject({
  status,
  output: anyJson,
  upstream: z.looseObject({ headers: headers.optional() }).optional(),
});
const asked = { seq: count, tool: z.string(), arguments: anyJson, faults: z.array(firedFaultSchema) };

/** Checks all that a replay reads. What it only compares may hold anything, and is then reported as a difference. */
const currentFormat = z.looseObject({
  trace_id: z.string().regex(TRACE_ID, TRACE_ID_RULE),
  seed: z.string(),
  replay_of: z.string().nullable().default(null),
  started_at: z.string(),
  time_scale: z.number().min(0).default(1),
  closed: z.boolean().default(false),
  setup: z.object({
    contracts: z.array(contractSchema),
    rules: rulesSchema(),
    initial_state: jsonObject,
    clock: instant,
  }),
  pins: z.array(z.looseObject({ ...asked, result: result.optional() })).optional(),
  state: jsonObject,
  calls: z.array(
    z.looseObject({
      ...asked,
      at_ms: z.number().min(0),
      via: z.enum(["http", "route", "mcp"]).default("http"),
      result: result.nullable(),
      changes: z.array(jsonObject),
      warnings: z.array(jsonObject),
      delivery: jsonObject,
    }),
  ),
});

const format = z
  .int({ error: 'this is not a trace document: it has no "format". Make one with toolquake export' })
  .min(1)
  .max(TRACE_FORMAT, {
    error: ({ input }) =>
      `this trace has format ${input}, and this toolquake reads up to format ${TRACE_FORMAT}. Upgrade toolquake`,
  });

export const traceDocumentSchema = z
  .looseObject({ format })
  .pipe(currentFormat as never) as unknown as z.ZodType<TraceDocument>;
