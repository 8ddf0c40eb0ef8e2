import { keyed } from "../core/draws.js";
import type { Json } from "../core/json.js";

export const READINGS = ["yes", "no", "unsure"] as const;
export type Reading = (typeof READINGS)[number];

/** One narrow question about an agent's words. Each reader puts it in its own way. */
export interface ReadingQuestion {
  /** That the work was done; flatly that it was not; that it met trouble or is in doubt; why; what to do next; what the agent chose. */
  kind: "done" | "not_done" | "trouble" | "cause" | "recovery" | "decision";
  /** The agent's words. */
  passage: string;
  /** What the user had asked for. */
  request: string;
  /** The call that is asked about. It is empty where the question is about the task as a whole. */
  context: { tool?: string; description?: string; arguments?: Json; error?: string };
}

export interface RuleReading {
  reading: Reading;
  /** The words that show it, or that leave it in doubt. */
  words?: string;
}

/** What a model made of a question. It is stored, so it only ever gains optional fields. */
export interface ModelReading {
  /** `questionKey` of the question. */
  key: string;
  reading: Reading;
  /** Who read it, such as the model's name. Reasons repeat it. */
  reader: string;
  /** Why it could not. The reading is then unsure. */
  problem?: string;
  /** What it was asked, and about which tool's call. */
  asked?: Pick<ReadingQuestion, "kind"> & { tool?: string };
}

/** A stored reading stands only where exactly the same would be asked again. */
export function questionKey({ kind, passage, request, context }: ReadingQuestion): string {
  return keyed(kind, passage, request, JSON.stringify(context)).slice(0, 32);
}
