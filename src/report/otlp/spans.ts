// A trace as spans, under OpenTelemetry's conventions for generative AI. What they have no name for is `toolquake.*`.

import { isModelCall, isToolCall, logLacks } from "../../core/call-kinds.js";
import { sha256 } from "../../core/draws.js";
import { asText, fieldOf } from "../../core/json.js";
import { modelApiOf } from "../../core/model-api/table.js";
import type { StreamedTrace } from "../../core/replay/streamed.js";
import type { Call, TraceDocument } from "../../core/trace.js";
import type { AttemptTrace } from "../../evidence/archive.js";
import type { AttemptDocument } from "../../evidence/documents.js";
import type { Turn } from "../../evidence/evidence.js";
import { endOf } from "../../views/figures.js";
import { reasonsOf } from "../../views/reasons.js";
import { failureOf } from "../exported.js";
import { attemptName } from "../failure.js";
import { type Attributes, CLIENT, INTERNAL, keyValues, type Span, STATUS_ERROR } from "./wire.js";

/** Times are in ms since the trace began. `key` is unique in the trace. */
interface Sketch {
  key: string;
  parent?: string;
  name: string;
  kind?: number;
  from: number;
  to: number;
  attributes: Attributes;
  events?: [name: string, attributes: Attributes][];
  error?: { type: string; message?: string };
}

const ROOT = "root";
const SCORES: Record<string, { doubleValue: number }> = { PASS: { doubleValue: 1 }, FAIL: { doubleValue: 0 } };

/** The ids come from the trace's own, so the agent's spans join them, and a second export repeats them. */
export async function* spansOf(streamed: StreamedTrace, attempt?: AttemptDocument): AsyncGenerator<Span> {
  const trace = streamed.outline;
  const { trace_id, started_at } = trace;
  const traceId = /^(?!0+$)[\da-f]{32}$/.test(trace_id) ? trace_id : sha256(trace_id).slice(0, 32);
  const spanId = (key: string): string => sha256(`${trace_id} ${key}`).slice(0, 16);
  const nanos = (ms: number): string => `${Math.round((Date.parse(started_at) || 0) + ms)}000000`;
  const turns = (trace as Partial<AttemptTrace>).turns ?? [];
  async function* inner(): AsyncGenerator<Sketch> {
    yield* turns.map(turnSketch);
    for await (const call of streamed.calls()) yield callSketch(call, trace, turns);
  }
  const spanOf = ({ key, parent, from, to, events = [], error, ...rest }: Sketch): Span => ({
    traceId,
    spanId: spanId(key),
    ...(parent && { parentSpanId: spanId(parent) }),
    name: rest.name.toWellFormed(),
    kind: rest.kind ?? INTERNAL,
    startTimeUnixNano: nanos(from),
    endTimeUnixNano: nanos(to),
    attributes: keyValues({ ...rest.attributes, "error.type": error?.type }),
    events: events.map(([name, own]) => ({ timeUnixNano: nanos(to), name, attributes: keyValues(own) })),
    status: error ? { code: STATUS_ERROR, message: (error.message ?? error.type).toWellFormed() } : {},
  });

  let end = 0;
  for await (const { to } of inner()) end = Math.max(end, to);
  yield spanOf(rootSketch(trace, end, attempt));
  for await (const sketch of inner()) yield spanOf(sketch);
}

function rootSketch(trace: TraceDocument, to: number, verdict?: AttemptDocument): Sketch {
  const { attempt, turns } = trace as Partial<AttemptTrace>;
  const failed = verdict?.status === "FAIL" || verdict?.status === "EVAL_ERROR";
  return {
    key: ROOT,
    name: attempt ? `attempt ${attemptName(attempt)}` : "trace",
    from: 0,
    to,
    attributes: {
      ...shownAs("CHAIN", turns?.[0]?.input, turns?.at(-1)?.answer?.final),
      "toolquake.trace_id": trace.trace_id,
      "toolquake.seed": trace.seed,
      "toolquake.run_id": attempt?.run_id,
      "toolquake.scenario": attempt?.scenario,
      "toolquake.status": verdict?.status,
    },
    events: verdict ? evaluationsOf(verdict).map((attributes) => ["gen_ai.evaluation.result", attributes]) : [],
    error: failed ? { type: verdict.status, message: reasonsOf(verdict)[0] } : undefined,
  };
}

function evaluationsOf({ checks, judge }: AttemptDocument): Attributes[] {
  const result = (name: string, score?: { doubleValue: number }, label?: string, why?: string): Attributes => ({
    "gen_ai.evaluation.name": name,
    "gen_ai.evaluation.score.value": score,
    "gen_ai.evaluation.score.label": label,
    "gen_ai.evaluation.explanation": why,
  });
  return [
    ...checks.map(({ check_id, status, reason, dimension, advisory }) => ({
      ...result(check_id, SCORES[status], status.toLowerCase(), reason),
      "error.type": status === "ERROR" ? "_OTHER" : undefined,
      "toolquake.dimension": dimension,
      "toolquake.advisory": advisory,
    })),
    ...(judge ? [result("judge.overall", { doubleValue: judge.overall }, judge.grade)] : []),
    ...Object.entries(judge?.scores ?? {}).map(([name, score]) => result(`judge.${name}`, { doubleValue: score })),
  ];
}

function turnSketch({ turn, kind, input, answer, failure, usage, version, started_ms, ended_ms }: Turn): Sketch {
  const messages = (role: string, content: string, more = {}): string =>
    JSON.stringify([{ role, parts: [{ type: "text", content }], ...more }]);
  return {
    key: `turn ${turn}`,
    parent: ROOT,
    name: "invoke_agent",
    kind: CLIENT,
    from: started_ms,
    to: ended_ms,
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      // It is required, and the agent does not say.
      "gen_ai.provider.name": "unknown",
      "gen_ai.agent.version": version,
      "gen_ai.input.messages": messages("user", input),
      "gen_ai.output.messages": answer && messages("assistant", answer.final, { finish_reason: "stop" }),
      "gen_ai.usage.input_tokens": usage?.input_tokens,
      "gen_ai.usage.output_tokens": usage?.output_tokens,
      ...shownAs("AGENT", input, answer?.final),
      "toolquake.turn.kind": kind,
    },
    error: failure && { type: failure.kind, message: failure.message },
  };
}

function callSketch(call: Call & { turn?: number | null }, { time_scale }: TraceDocument, turns: Turn[]): Sketch {
  const { seq, at_ms, delivery, faults, result } = call;
  const type = failureOf(call);
  const turn = turns.find(({ turn }) => turn === call.turn);
  const { attributes, ...naming } = isModelCall(call) ? asModelCall(call) : asToolCall(call);
  return {
    key: `call ${seq}`,
    parent: turn ? `turn ${turn.turn}` : ROOT,
    ...naming,
    from: at_ms,
    // When the client gave up on a hang is not recorded. It had by the end of its turn.
    to: delivery.kind === "hang" ? Math.max(at_ms, turn?.ended_ms ?? 0) : endOf(call, time_scale),
    attributes: {
      ...attributes,
      "toolquake.call.seq": seq,
      "toolquake.call.took_effect": logLacks(call, "effect") ? undefined : call.took_effect === true,
      "toolquake.call.true_status": result?.status,
    },
    events: faults.map(({ fault, rule, phase, ongoing, no_effect }) => [
      "toolquake.fault",
      {
        "toolquake.fault.name": fault,
        "toolquake.fault.rule": rule,
        "toolquake.fault.phase": phase,
        "toolquake.fault.ongoing": ongoing,
        "toolquake.fault.no_effect": no_effect,
      },
    ]),
    error: type ? { type } : undefined,
  };
}

type CallNaming = Pick<Sketch, "name" | "kind" | "attributes">;

function asToolCall(call: Call): CallNaming {
  const { tool, delivery } = call;
  const [sent, got] = [JSON.stringify(call.arguments), delivery.kind === "reply" ? delivery.body : undefined];
  if (!isToolCall(call)) return { name: tool, attributes: shownAs("TOOL", sent, got) };
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool,
    "gen_ai.tool.type": "function",
    "gen_ai.tool.call.arguments": sent,
    "gen_ai.tool.call.result": failureOf(call) ? undefined : got,
    ...shownAs("TOOL", sent, got),
  };
  return { name: `execute_tool ${tool}`, attributes };
}

/** Without the conversation, which each span would repeat. */
function asModelCall(call: Call): CallNaming {
  const [api, model] = [modelApiOf(call), asText(fieldOf(call.arguments, "model"))];
  if (!api) return { name: call.route ?? call.tool, kind: CLIENT, attributes: {} };
  const { usage, gist } = call.result?.model ?? {};
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": api.provider,
    "gen_ai.request.model": model || undefined,
    "gen_ai.usage.input_tokens": usage?.input_tokens,
    "gen_ai.usage.output_tokens": usage?.output_tokens,
    ...shownAs("LLM", undefined, gist),
  };
  return { name: `chat ${model}`.trim(), kind: CLIENT, attributes };
}

/** OpenInference's names, by which several viewers lay a span out. */
function shownAs(kind: string, input?: string, output?: string): Attributes {
  return { "openinference.span.kind": kind, "input.value": input, "output.value": output };
}
