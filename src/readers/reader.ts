import type { ModelReading, ReadingQuestion } from "../reading/question.js";

/** A model that answers what the rules are unsure of. */
export interface Reader {
  name: string;
  /** Never throws. */
  read(question: ReadingQuestion, stop?: AbortSignal): Promise<Pick<ModelReading, "reading" | "problem">>;
}
