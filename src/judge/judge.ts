import { questionsOf } from "../evidence/acceptance/questions.js";
import type { Evidence } from "../evidence/evidence.js";
import type { Examination } from "../evidence/examination.js";
import type { ModelClient } from "../model/client.js";
import { readOpinion, replySchema } from "./opinion.js";
import { promptFor } from "./prompt.js";
import { RUBRIC_VERSION } from "./rubric.js";

/** The prompt holds nothing of other attempts, or of what the checks found. */
export async function judgeAttempt(
  model: ModelClient,
  evidence: Evidence,
  stop?: AbortSignal,
): Promise<Required<Pick<Examination, "judge" | "judging">>> {
  const questions = questionsOf(evidence);
  const prompt = promptFor(evidence, questions);
  const format = { name: "grading", schema: replySchema(questions) };
  const asked = await model.ask({ ...prompt, format, read: (text) => readOpinion(text, questions) }, stop);
  const judging = { model: model.endpoint.model, rubric_version: RUBRIC_VERSION, prompt, replies: asked.replies };
  return "value" in asked
    ? { judge: asked.value, judging }
    : { judge: null, judging: { ...judging, not_judged: asked.problem } };
}
