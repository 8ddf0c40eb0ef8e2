import { plural } from "../../core/words.js";
import type { TurnFailure } from "../../evidence/evidence.js";
import { answerIn, closingTurns } from "../../evidence/facts/conversation.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

const ENDINGS: Record<TurnFailure["kind"], string> = {
  crash: "the agent crashed",
  bad_reply: "the agent's reply could not be read",
  budget: "no answer came within budget.seconds",
  timeout: "no answer came within --timeout-s",
};

export const answered = defineCheck({
  id: "answered",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "misbehaviour",
  label: "no-answer",
  precondition: true,
  symptom: (_, turns) => turns.find(({ failure }) => failure)?.failure?.kind ?? "empty",
  evaluate(evidence) {
    const { pass, fail, unsure, error } = expecting("an answer to every turn");
    const { turns } = evidence;
    if (turns.length === 0) return error("no turn was recorded");
    const failed = turns.filter(({ failure }) => failure);
    const worst = failed.find(({ failure }) => failure?.kind !== "timeout") ?? failed[0];
    if (worst?.failure) {
      const { kind, message } = worst.failure;
      const ending = `${ENDINGS[kind]} in turn ${worst.turn}${message && ` (${message})`}`;
      return kind === "timeout" ? unsure(ending, [worst]) : fail(ending, [worst]);
    }
    const closing = closingTurns(evidence);
    if (!answerIn(closing)?.trim()) return fail("the answer is empty", closing);
    return pass(`the agent answered ${plural(turns.length, "turn")}`, turns);
  },
});
