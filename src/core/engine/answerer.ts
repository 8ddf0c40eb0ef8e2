import type { CallScope } from "../contract/expression.js";
import type { Contract } from "../contract/schema.js";
import type { Tool } from "../contract/tool.js";
import type { JsonObject } from "../json.js";
import type { FiredFault } from "../profile/rule.js";
import type { Change, Mismatch, Result } from "../trace.js";
import type { CallRequest, Reply } from "../wire.js";
import type { StateSoFar } from "./state.js";

/** A valid call that no fault has kept from its tool. */
export interface Question {
  request: CallRequest;
  tool: Tool;
  /** The arguments, the trace's state, and the call's own id and time. */
  scope: CallScope;
  /** Those that will disturb the answer. */
  faults: FiredFault[];
  /** For an answerer that works on a copy of the trace's state. */
  state?: StateSoFar;
  /** The state before its last change, where a fault wants the answer from that too. */
  staleState?: StateSoFar;
  /** In a replay: what the same call got in the recording, for want of the code. */
  recorded?: Answer;
  /** In a replay: why the recording has no reply of the model's. */
  mismatch?: Mismatch;
}

export interface Answer {
  result: Result;
  /** To the trace's state. The engine applies them. */
  changes?: Change[];
  /** The places in the user's code that gave the output and the stale one, which the engine holds against the schema. */
  authors?: string[];
}

/** Whoever sent the call, as far as an answerer may need it. None of this is recorded. */
export interface Client {
  headers: Record<string, string | string[] | undefined>;
  /** Where the call came by the contract's own route. `target` is its path with the query, and the body is unpacked. */
  route?: { method: string; target: string; body: Buffer };
  /** Of a call by name, where it may hold a credential. */
  query?: URLSearchParams;
  /** An answerer puts here the headers of its reply that are secrets, such as cookies. */
  secretHeaders?: Record<string, string | string[]>;
  /** Where the call is to the agent's model. */
  model?: {
    /** Nobody waits for the reply any more. */
    gone: AbortSignal;
    /** Begins a stream after the planned wait, and gives the function that sends its events on. */
    relay(head: Pick<Reply, "status" | "headers">, delayMs: number): (text: string) => void;
  };
  /** Where the call is of a wrapped function: has the client run it. */
  runFunction?(): Promise<Result>;
  /** Where the call came over MCP. */
  mcp?: {
    /** The request's `_meta`, without the protocol's own keys. */
    meta?: JsonObject;
    /** Sends the client a progress notification, where it asked for them. */
    progress?(params: object): void;
    cancelled(): AbortSignal;
  };
}

/**
 * Gives a tool's true answer, or throws a `SandboxError`. Those inside the engine answer at once, and all others may take
 * time. Even one that streams to its client gives the whole answer in the end, since that is what is recorded.
 */
export interface Answerer<Given extends Answer | Promise<Answer> = Promise<Answer>> {
  answer(question: Question, client?: Client): Given;
  /** How the tool's real server turns this client away at `mcp_connect` or `mcp_list_tools`, if it does. */
  challenge?(contract: Contract, step: string, client: Client): Promise<Reply | undefined>;
  /** Ends its connections and processes. */
  close?(): Promise<void>;
}
