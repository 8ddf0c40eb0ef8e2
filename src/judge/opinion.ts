// What the model is asked to write, and how that is read.
import * as z from "zod";
import { tabulate } from "../core/collections.js";
import { choice } from "../core/fields.js";
import { canonical, isObject } from "../core/json.js";
import { JUDGE_DIMENSIONS, type Opinion } from "../evidence/examination.js";
import { objectsIn } from "../model/embedded-json.js";
import { totalOf } from "./rubric.js";

const ANSWERS = ["yes", "no", "unsure"] as const;
const SCORED = z.object({ score: z.number().min(0).max(1), evidence: z.string().catch("") });
const ANSWERED = z.object({ answer: choice("answer", ANSWERS), evidence: z.string().catch("") });

export function questionKey(index: number): string {
  return `question_${index + 1}`;
}

/** For structured output. It sets no bounds, since not every endpoint takes them. */
export function replySchema(questions: readonly string[]): z.ZodObject {
  const answered = z.object({ evidence: z.string(), answer: z.enum(ANSWERS) });
  return z.object({
    ...tabulate(JUDGE_DIMENSIONS, () => z.object({ evidence: z.string(), score: z.number() })),
    ...Object.fromEntries(questions.map((_, at) => [questionKey(at), answered])),
    suggestions: z.array(z.string()),
  });
}

/** Throws what is wrong with the text, in words that the model is told too. Nothing is filled in or clamped. */
export function readOpinion(text: string, questions: readonly string[]): Opinion {
  const found = objectsIn(text).filter((object) => JUDGE_DIMENSIONS.some((name) => isObject(object[name])));
  const [reply] = found;
  if (!reply) throw new Error("it holds no whole JSON object of scores");
  // One of them may be the agent's, which the model only quoted.
  if (new Set(found.map(canonical)).size > 1) throw new Error("it holds more than one JSON object of scores");

  const field = <T>(name: string, schema: z.ZodType<T>, needs: string): T => {
    const { data } = schema.safeParse(reply[name]);
    if (!data) throw new Error(reply[name] === undefined ? `${name} is missing` : `${name} needs ${needs}`);
    return data;
  };
  const scored = tabulate(JUDGE_DIMENSIONS, (name) => field(name, SCORED, "a score from 0 to 1"));
  const scores = tabulate(JUDGE_DIMENSIONS, (name) => scored[name].score);
  return {
    scores,
    ...totalOf(scores),
    evidence: tabulate(JUDGE_DIMENSIONS, (name) => scored[name].evidence),
    suggestions: [reply.suggestions].flat().filter((item) => typeof item === "string"),
    answers: questions.map((question, at) => ({
      question,
      ...field(questionKey(at), ANSWERED, "the answer yes, no or unsure"),
    })),
  };
}
