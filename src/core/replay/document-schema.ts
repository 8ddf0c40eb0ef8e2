import * as z from "zod";
import { tabulate } from "../collections.js";
import { recordedContractSchema } from "../contract/schema.js";
import { SOURCE_NAMES } from "../contract/source.js";
import { anyJson, count, instant, jsonObject } from "../fields.js";
import { TRACE_ID, TRACE_ID_RULE } from "../limits.js";
import { rulesSchema } from "../profile/profile.js";
import { firedFaultSchema } from "../profile/rule.js";
import { HEADER_NAME } from "../replies.js";
import { REVISION } from "../revision.js";
import type { Call, TraceDocument } from "../trace.js";
import { divergenceOf } from "./divergence.js";

const headers = z.record(z.string().regex(HEADER_NAME), z.string().regex(/^[\t -~\x80-\xff]*$/));
const status = z.int().min(200).max(599);
const origin = z.looseObject({
  took_ms: z.number(),
  headers: headers.optional(),
  exact: z.string().optional(),
  gist: z.string().optional(),
  overlap: z.object({ calls: z.number(), ms: z.number() }).optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
});
const index = z.int().min(0).optional();
const result = z.looseObject({
  status,
  output: anyJson,
  declared: z.looseObject({ headers: headers.optional() }).optional(),
  ...tabulate(SOURCE_NAMES, () => origin.optional()),
});
const asked = {
  seq: count,
  tool: z.string(),
  arguments: anyJson,
  long_integers: z.record(z.string(), z.string().regex(/^-?\d+$/)).optional(),
  route: z.string().optional(),
  writes: z.literal(true).optional(),
  repeats: z.array(z.object({ field: z.string(), seq: count, at: index, from: index, count: index })).optional(),
  faults: z.array(firedFaultSchema),
};

const changes = z.array(
  z.looseObject({
    op: z.enum(["insert", "update", "delete"]),
    collection: z.string(),
    index: z.int().optional(),
    path: z.array(z.union([z.string(), z.int()])).optional(),
    by: z.string().optional(),
  }),
);
const ending = z.looseObject({ delivered: z.string(), refusal: z.string().optional() });
const pin = z.looseObject({
  ...asked,
  result: result.optional(),
  changes: changes.optional(),
  ending: ending.optional(),
});
const closing = z.looseObject({
  state: jsonObject.nullish(),
  reference: z
    .looseObject({ calls: z.array(jsonObject), changes: z.array(changes), refusals: z.array(z.string()) })
    .optional(),
});

const compared = { changes: z.array(jsonObject), warnings: z.array(jsonObject), delivery: jsonObject };

const pace = { delay_ms: z.number(), drip_ms: z.number().optional(), hold_ms: z.number().optional() };
const wellFormed = {
  changes,
  warnings: z.array(z.looseObject({ code: z.string(), pointer: z.string().optional(), message: z.string() })),
  delivery: z.discriminatedUnion("kind", [
    z.looseObject({ kind: z.literal("reply"), status, headers, body: z.string(), ...pace }),
    z.looseObject({ kind: z.enum(["hang", "reset"]), ...pace }),
  ]),
};

const labels = z
  .object({
    credential: z.string(),
    idempotency_key: z.string(),
    session: z.string(),
    invalid: z.string(),
    sandbox_error: z.string(),
    masked: z.literal(true),
    logged: z.looseObject({ unknown: z.array(z.string()).optional(), error: z.string().optional() }),
    repeat_of: count,
    twin_seq: count,
    mismatch: z.object({
      twin_seq: count,
      ...tabulate(["pointer", "recorded", "replayed"], () => z.string().optional()),
    }),
  })
  .partial().shape;

const format = z
  .int({ error: 'this is not a trace document: it has no "format". Make one with toolquake export' })
  .min(1)
  .max(REVISION, {
    error: ({ input }) =>
      `this trace has format ${input}, and this toolquake reads up to format ${REVISION}. Upgrade toolquake`,
  });

function callSchema(outcome: z.ZodRawShape): z.ZodType<Call> {
  return z.looseObject({
    ...asked,
    ...labels,
    at_ms: z.number().min(0),
    via: z.enum(["http", "route", "mcp", "function", "model"]).default("http"),
    result: result.nullable(),
    ...outcome,
  }) as never;
}

function documentSchema(call: z.ZodType<Call>): z.ZodType<TraceDocument> {
  const current = z.looseObject({
    trace_id: z.string().regex(TRACE_ID, TRACE_ID_RULE),
    seed: z.string(),
    replay_of: z.string().nullable().default(null),
    started_at: z.string(),
    time_scale: z.number().min(0).default(1),
    closed: z.boolean().default(false),
    setup: z.object({
      revision: count.max(REVISION).optional(),
      contracts: z.array(recordedContractSchema),
      rules: rulesSchema(),
      initial_state: jsonObject,
      clock: instant,
    }),
    keys: z.record(z.string(), z.string()).optional(),
    pins: z.array(pin).optional(),
    closing: closing.optional(),
    state: jsonObject,
    calls: z.array(call),
  });
  const withDivergence = (value: unknown): TraceDocument => {
    const { divergence: _, ...trace } = value as TraceDocument;
    return trace.pins ? { ...trace, divergence: divergenceOf(trace.pins, trace.calls, trace.setup) } : trace;
  };
  return z
    .looseObject({ format })
    .pipe(current as never)
    .transform(withDivergence);
}

/** A long document's calls are checked one by one. */
export interface TraceSchemas {
  document: z.ZodType<TraceDocument>;
  call: z.ZodType<Call>;
}

function schemasOf(outcome: z.ZodRawShape): TraceSchemas {
  const call = z.lazy(() => callSchema(outcome));
  return { document: z.lazy(() => documentSchema(call)), call };
}

export const wellFormedTrace = schemasOf(wellFormed);

/** What `replay` only compares may hold anything, and is then reported as a difference. */
export const comparableTrace = schemasOf(compared);

export const traceDocumentSchema = wellFormedTrace.document;
