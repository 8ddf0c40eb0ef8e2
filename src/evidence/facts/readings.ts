import { questionKey, type Reading, type ReadingQuestion } from "../../reading/question.js";
import type { Evidence } from "../evidence.js";
import { derived } from "./derived.js";

export interface SettledReading {
  reading: Reading;
  /** The words that show it, or that leave it in doubt. */
  words: string;
  /** The model that settled it. Absent where the rules did, or nobody. */
  reader?: string;
}

/** By key, what has been asked of this evidence that the rules left unsure and no model has seen. */
export const unreadOf: (evidence: Evidence) => Map<string, ReadingQuestion> = derived(() => new Map());

/** The rules' reading stands. Only where they are unsure does a model's count. */
export function settle(evidence: Evidence, question: ReadingQuestion, byRules: SettledReading): SettledReading {
  if (byRules.reading !== "unsure") return byRules;
  const key = questionKey(question);
  const stored = evidence.readings?.find((reading) => reading.key === key);
  if (!stored) unreadOf(evidence).set(key, question);
  if (!stored || stored.reading === "unsure") return byRules;
  return { reading: stored.reading, words: byRules.words, reader: stored.reader };
}
