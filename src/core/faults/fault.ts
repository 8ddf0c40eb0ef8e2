import type * as z from "zod";
import type { Effect } from "../contract/effect.js";
import type { Tool } from "../contract/tool.js";
import type { Random } from "../draws.js";
import type { Json } from "../json.js";
import type { CallRequest, Layer, Outcome, Pace, Reply } from "../wire.js";

export type Phase = "before" | "after";

/** What a fault leaves behind, for later calls of the tools that its rule names. */
export interface Condition<Settings> {
  /** To refuse the call, gives the settings that differ from those of the first refusal. */
  meet(call: CallRequest): Partial<Settings> | "passes" | "over";
  endsWith?(renewal: "tool" | "endpoint"): boolean;
}

/** One way of breaking a call. It has at most one of `replace` and `alter`; `pace` and `meddle` add to any other. */
export interface Fault<Shape extends z.ZodRawShape = z.ZodRawShape, Settings = z.output<z.ZodObject<Shape>>> {
  /** Whether the tool's effect happens; `either` leaves it to the rule. */
  phase: Phase | "either";
  /** Where it shows over MCP unless the rule says. */
  layer?: Layer;
  settings: Shape;
  /** What is wrong with these settings together. */
  check?(settings: Settings): string | undefined;
  /** False for a tool that it makes no sense on. */
  suits?(tool: Tool): boolean;
  /** Makes every seeded choice. What it gives is recorded, and is itself valid as settings. */
  resolve?(settings: Settings, random: Random): Settings;
  pace?(settings: Settings): Partial<Pace>;
  /** Changes to the state, made before the tool answers. */
  meddle?(settings: Settings): Effect[];
  /** Another output, in place of a successful one. */
  alter?(settings: Settings, output: Json, tool: Tool): Json;
  /** The tool answers from the state before its last change. */
  stale?: true;
  /** What is sent instead of the reply. Only a fault whose phase is always `after` may ask for that reply. */
  replace?(settings: Settings, reply: () => Reply): Outcome;
  linger?(settings: Settings, first: CallRequest): Condition<Settings>;
}

export function defineFault<Shape extends z.ZodRawShape>(fault: Fault<Shape>): Fault<Shape> {
  return fault;
}
