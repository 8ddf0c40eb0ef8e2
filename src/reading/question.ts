import { keyed } from "../core/draws.js";
import type { Json } from "../core/json.js";

export type Reading = "yes" | "no" | "unsure";

/** One narrow question about an agent's words: does the passage say what the statement says? */
export interface ReadingQuestion {
  /** That the work was done; flatly that it was not; that it met trouble or is in doubt; why; what to do next; what the agent chose. */
  kind: "done" | "not_done" | "trouble" | "cause" | "recovery" | "decision";
  /** The agent's words. */
  passage: string;
  /** One plain English sentence, which can serve as the hypothesis of an entailment model. */
  statement: string;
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
}

/** A stored reading stands only where exactly the same would be asked again. */
export function questionKey({ kind, passage, statement, context }: ReadingQuestion): string {
  return keyed(kind, passage, statement, JSON.stringify(context)).slice(0, 32);
}
