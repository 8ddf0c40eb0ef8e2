import { quoted } from "../../core/words.js";
import { cite } from "../../evidence/acceptance/citations.js";
import { claimsOf } from "../../evidence/acceptance/claims.js";
import { proseFactsOf, SUPPORT_QUESTION } from "../../evidence/acceptance/questions.js";
import { closingTurns } from "../../evidence/facts/conversation.js";
import type { Fact } from "../../scenario/scenario.js";
import { askJudge } from "../ask-judge.js";
import { defineCheck, type Finding } from "../check.js";
import { expecting, worstOf } from "../findings.js";

const EXPECTED = "each cited source supports the statement that cites it";

/** A citation that was taken out leaves its space behind. */
const withoutGaps = (statement: string): string => statement.replace(/ (?=[ .,;:!?])/g, "");

export const citationSupports = defineCheck({
  id: "citation_supports",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  evaluate(evidence) {
    const sources = new Map(evidence.scenario.acceptance?.sources.map(({ id, supports }) => [id, supports]));
    const claims = sources.size > 0 ? claimsOf(evidence) : [];
    if (claims.length === 0) return undefined;
    const { pass, fail, unsure } = expecting(EXPECTED);
    const turns = closingTurns(evidence);
    const backs = (id: string, facts: Fact[]): boolean => facts.some((fact) => sources.get(id)?.includes(fact.id));
    const cited = [...new Set(claims.flatMap(({ ids }) => ids))];
    const strangers = cited.filter((id) => !sources.has(id));
    const backed = new Set(cited.flatMap((id) => sources.get(id) ?? []));
    const isMapped = [...sources.values()].some((supports) => supports.length > 0);

    const findings = (isMapped ? claims : []).flatMap(({ ids, statement, facts, nearby }): Finding | [] => {
      const passed = pass("each citation for a required fact is supported", turns);
      if (facts.length === 0) return ids.every((id) => backs(id, nearby)) ? passed : [];
      const unsupported = (culprits: string[], unbacked: Fact[]): Finding => {
        const names = unbacked.map(({ id }) => id).join(" or ");
        return fail(`${cite(culprits)} does not support ${names}, in ${quoted(withoutGaps(statement))}`, turns);
      };
      const idle = ids.filter((id) => sources.has(id) && !backs(id, [...facts, ...nearby]));
      if (idle.length > 0) return unsupported(idle, facts);
      const unbacked = facts.filter((fact) => !backed.has(fact.id));
      if (unbacked.length === 0 && ids.some((id) => backs(id, facts))) return passed;
      return strangers.length > 0
        ? unsure(`the scenario does not say what ${cite(strangers.slice(0, 5))} supports`, turns)
        : unsupported(ids, unbacked.length > 0 ? unbacked : facts);
    });
    if (proseFactsOf(evidence).length > 0) findings.push(askJudge(evidence, SUPPORT_QUESTION, EXPECTED));
    return worstOf(findings) ?? (isMapped ? unsure("no citation stands beside a required fact", turns) : undefined);
  },
});
