// The record of a trace. These shapes are stored and exported, so they only ever gain optional fields.

import type { Contract } from "./contract/schema.js";
import { type AnswerSource, sourceOf } from "./contract/source.js";
import type { Json, JsonObject } from "./json.js";
import type { TokenCount } from "./model-api/api.js";
import type { FiredFault, Rule } from "./profile/rule.js";
import type { CallRequest, Delivery } from "./wire.js";

/** All that a trace runs on, besides its seed. */
export interface Setup {
  /** Without it, 1. It is also the format of the trace's document. */
  revision?: number;
  contracts: Contract[];
  rules: Rule[];
  initial_state: JsonObject;
  clock: string;
}

/** What the tool really answered. One from outside the engine names its source. */
export interface Result extends Partial<Record<AnswerSource, Origin>> {
  status: number;
  output: Json;
  /** Where the contract's response gives the reply's own status, headers or body. */
  declared?: Spelling;
}

/** How a result is sent, where that is not simply as JSON. */
export interface Spelling {
  headers?: Record<string, string>;
  /** The reply is not JSON, and `output` is its text. */
  text?: true;
  /** The reply is not text, and `output` is its base64. */
  binary?: true;
  /** The body as it came, where writing `output` as JSON would not give it again. */
  exact?: string;
}

/** How a result came from its source, or failed to. */
export interface Origin extends Spelling {
  took_ms: number;
  /** An MCP server's own content blocks. */
  content?: Json[];
  /** What else an MCP server said. */
  mcp?: JsonObject;
  /** What a handler gave for the state before its last change, where a fault asked for that. */
  stale?: Pick<Result, "status" | "output">;
  /** No reply came. */
  failure?: "unreachable" | "timeout";
  /** Who ended a model's reply before it was whole. */
  cut_by?: "client" | "provider";
  /** The start of a model's words, and the tools that it asked for. */
  gist?: string;
  /** Where a model's reply gives them. */
  usage?: TokenCount;
  /** A model's reply came from a recording, and cost nothing. */
  reused?: true;
  /** Of such a reply: how many other calls had come while the model worked on it, and how long that took. */
  overlap?: { calls: number; ms: number };
}

/** A key of a mapping, or an index of a list. */
export type PathStep = string | number;

/** An insert has no `before` and a delete no `after`. With neither `index` nor `path`, it is of the whole collection. */
export interface Change {
  op: "insert" | "update" | "delete";
  collection: string;
  /** Of a row, where the collection is a list. */
  index?: number;
  /** The way down from the collection to anything else. */
  path?: PathStep[];
  before?: Json;
  after?: Json;
  /** The rule whose `state_change` did this. Absent where the call did. */
  by?: string;
}

export interface Warning {
  code: "unknown_field_detected" | "contract_violation" | "upstream_unreachable" | "upstream_timeout";
  pointer?: string;
  message: string;
}

export interface Call extends CallRequest {
  /** Null where the tool was never reached. */
  result: Result | null;
  changes: Change[];
  warnings: Warning[];
  faults: FiredFault[];
  delivery: Delivery;
  /** The client's mistake. Such a call draws no faults. */
  invalid?: "not_json" | "unknown_tool" | "bad_arguments" | "key_reused";
  /** The sandbox's own refusal or failure: the value of `X-Toolquake-Error`. */
  sandbox_error?: string;
  /** A write really happened, whatever the client was told. */
  took_effect?: true;
  /** Its secrets are digests here. The client sent and got the values themselves. */
  masked?: true;
  /** The call whose result was given again under the same idempotency key. */
  repeat_of?: number;
  /** In a replay: the recorded call whose faults this one took. */
  twin_seq?: number;
  /** In a replay: why the recording had no reply for this model call. */
  mismatch?: Mismatch;
}

/** How a model's request differs from that of the nearest recorded call. With no `pointer`, that call has no reply. */
export interface Mismatch {
  twin_seq: number;
  pointer?: string;
  recorded?: string;
  replayed?: string;
}

/** How a call ended, as far as a replay compares that. */
export interface CallEnding {
  /** The status, `hang` or `reset`. */
  delivered: string;
  /** The call's `invalid` or `sandbox_error`. */
  refusal?: string;
  /** Null where a log cannot tell. */
  took_effect: boolean | null;
  /** Of what the reply said. Absent where there is nothing to compare. */
  digest?: string;
}

/** What a replay keeps of a recorded call. */
export interface Pin
  extends Pick<Call, "seq" | "tool" | "arguments" | "long_integers" | "faults" | "route" | "repeats" | "writes"> {
  via?: "function" | "model";
  /** It never got as far as drawing faults, so it is no good call's twin. */
  bad?: true;
  /** Absent in the replays of earlier releases, whose pins also leave out the bad calls. */
  ending?: CallEnding;
  /** Kept where it came from outside the engine. */
  result?: Result;
  /** Those that came with that result. */
  changes?: Change[];
}

/** A call of a replay, and the recorded one whose place it took. */
export type Pairing = { seq: number; twin_seq: number; tool: string };

/** The optional lists are absent where they would be empty. */
export interface Divergence {
  reworded: Pairing[];
  new: { seq: number; tool: string }[];
  missing: { twin_seq: number; tool: string }[];
  unfired: { twin_seq: number; tool: string; rule: string; fault: string }[];
  /** Another status, or another effect. Both outcomes are given in words. */
  other_outcome?: (Pairing & { recorded: string; replayed: string })[];
  /** The same outcome, with another body. */
  other_reply?: Pairing[];
  /** The fewest calls that would have to move to give the recorded order. */
  reordered?: Pairing[];
  /** The pins have no `ending`, so bad calls, outcomes and replies were not compared. */
  partial?: true;
  /** The first model call that the recording could not answer. */
  model?: Mismatch & { seq: number };
}

export type ReferenceCall = { tool: string; arguments: JsonObject };

/** What the calls of a scenario's `same_state_as` did to the starting state. */
export interface Reference {
  calls: ReferenceCall[];
  /** For each call, and last those that someone else made afterwards. */
  changes: Change[][];
  /** The calls that their tool refused, in words. */
  refusals: string[];
  /** Why they could not all be made. */
  error?: string;
}

/** What was added when the trace was closed. */
export interface Closing {
  /** A real service's, which goes over the trace's own. Null where a replay cannot know it. */
  state?: JsonObject | null;
  reference?: Reference;
}

export interface TraceHead {
  trace_id: string;
  seed: string;
  replay_of: string | null;
  started_at: string;
  /** What the planned waits were multiplied by. */
  time_scale: number;
  closed: boolean;
  setup: Setup;
  /** The values that named its conversation, by the key's name. */
  keys?: Record<string, string>;
  pins?: Pin[];
  closing?: Closing;
}

export interface TraceDocument extends TraceHead {
  format: number;
  /** After the last call. */
  state: JsonObject;
  calls: Call[];
  divergence?: Divergence;
}

export function revisionOf({ revision = 1 }: Setup): number {
  return revision;
}

/** A 303 says that the work is done, and where its outcome is. */
export function succeeded(result: Result | null): boolean {
  return result !== null && (result.status < 300 || result.status === 303);
}

export function originOf(result: Result | null): Origin | undefined {
  const source = result && sourceOf(result);
  return source ? result[source] : undefined;
}
