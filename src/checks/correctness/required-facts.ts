import { quoted } from "../../core/words.js";
import { markedAnswer } from "../../evidence/acceptance/claims.js";
import { factsIn } from "../../evidence/acceptance/mentions.js";
import { factQuestion, proseFactsOf } from "../../evidence/acceptance/questions.js";
import { closingTurns } from "../../evidence/facts/conversation.js";
import { askJudge } from "../ask-judge.js";
import { defineCheck } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { expecting, worstOf } from "../findings.js";

export const requiredFacts = defineCheck({
  id: "required_facts",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  evaluate(evidence) {
    const facts = evidence.scenario.acceptance?.required_facts ?? [];
    if (facts.length === 0) return undefined;
    const expected = `the answer states ${facts.map(({ id }) => id).join(", ")}`;
    const { pass, fail } = expecting(expected);
    const turns = closingTurns(evidence);
    const stated = factsIn(markedAnswer(evidence), facts);
    const missing = facts
      .filter((fact) => fact.text === undefined && !stated.includes(fact))
      .map(({ id, any_of }) => `${id} (${any_of.map(quoted).join(" or ")})`);
    const worst = worstOf([
      missing.length > 0
        ? fail(`the answer leaves out ${missing.join(" and ")}`, turns)
        : pass("it states each", turns),
      ...proseFactsOf(evidence).map((fact) => askJudge(evidence, factQuestion(fact), expected)),
    ]);
    return worst?.status === "FAIL" ? unlessExcused(evidence, worst) : worst;
  },
});
