import { quoted } from "../../core/words.js";
import { JUDGE_DIMENSIONS } from "../../evidence/examination.js";
import { notJudged } from "../ask-judge.js";
import { defineCheck } from "../check.js";
import { unlessCutShort } from "../excuse.js";
import { expecting } from "../findings.js";

export const judge = defineCheck({
  id: "judge",
  dimension: null,
  needs: "conversation",
  failure: "expectation",
  evaluate(evidence) {
    const least = evidence.scenario.judge?.min_overall;
    if (least === undefined) return undefined;
    const expected = `the judge's overall score is at least ${least}`;
    if (!evidence.judge) return notJudged(evidence, expected);
    const { pass, fail } = expecting(expected);
    const { overall, grade, scores, evidence: grounds } = evidence.judge;
    const observed = `the judge gave ${overall} (${grade})`;
    if (overall >= least) return pass(observed, evidence.turns);
    const weakest = JUDGE_DIMENSIONS.reduce((low, name) => (scores[name] < scores[low] ? name : low));
    const reason = `${observed}, under ${least}. Lowest is ${weakest}, ${scores[weakest]}: ${quoted(grounds[weakest])}`;
    return unlessCutShort(evidence, fail(observed, evidence.turns, reason));
  },
});
