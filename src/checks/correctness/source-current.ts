import { cite } from "../../evidence/acceptance/citations.js";
import { claimsOf, whyObsolete } from "../../evidence/acceptance/claims.js";
import { provenanceOf } from "../../evidence/acceptance/provenance.js";
import { closingTurns } from "../../evidence/facts/conversation.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

export const sourceCurrent = defineCheck({
  id: "source_current",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  evaluate(evidence) {
    const { sources = [] } = evidence.scenario.acceptance ?? {};
    const cited = sources.filter(({ id }) => claimsOf(evidence).some(({ ids }) => ids.includes(id)));
    if (cited.length === 0) return undefined;
    const { pass, fail } = expecting("the answer rests on current sources");
    const turns = closingTurns(evidence);
    const stale = cited.filter((source) => whyObsolete(source, evidence));
    if (stale.length === 0) return pass(`it rests on ${cite(cited.map(({ id }) => id))}`, turns);
    const reasons = stale.map((source) => `${cite([source.id])}, which ${whyObsolete(source, evidence)}`);
    const reads = stale.flatMap(({ id }) => provenanceOf(evidence, id).read);
    return fail(`the answer rests on ${reasons.join(", and on ")}`, [...turns, ...reads]);
  },
});
