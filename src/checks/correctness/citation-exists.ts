import { choice } from "../../core/fields.js";
import { cite, citedAnswerOf, MAX_CITED } from "../../evidence/acceptance/citations.js";
import { type Provenance, provenanceOf } from "../../evidence/acceptance/provenance.js";
import { closingTurns } from "../../evidence/facts/conversation.js";
import { defineCheck } from "../check.js";
import { unlessExcused } from "../excuse.js";
import { callList, expecting } from "../findings.js";

const DEMANDS = {
  listed: "a tool delivered",
  read: "the agent read",
  seen: "a tool delivered, and the agent reports that its model saw,",
};

function historyOf({ listed, read, seen }: Provenance, reportsContexts: boolean): string {
  const delivery =
    listed.length + read.length === 0
      ? ["was never delivered"]
      : [
          listed.length > 0 ? `was listed by ${callList(listed)}` : "was never listed",
          read.length > 0 ? `read by ${callList(read)}` : "never read",
        ];
  const report = reportsContexts ? [`${seen.length > 0 ? "is" : "is not"} in the agent's reported contexts`] : [];
  return [...delivery, ...report].join(", ");
}

export const citationExists = defineCheck({
  id: "citation_exists",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  settings: { must_be: choice("setting", ["listed", "read", "seen"]).default("listed") },
  evaluate(evidence, { must_be }) {
    const { scenario, trace, turns } = evidence;
    const { citation_required, sources = [] } = scenario.acceptance ?? {};
    const { ids, overLimit } = citedAnswerOf(evidence);
    if (!citation_required && (sources.length === 0 || ids.length === 0)) return undefined;
    const { pass, fail, unsure, error } = expecting(`${DEMANDS[must_be]} each source that is cited`);
    const closing = closingTurns(evidence);
    if (ids.length === 0)
      return unlessExcused(evidence, fail("the answer cites no source by its id in square brackets", closing));
    if (turns.some(({ calls_at_end }) => calls_at_end > trace.calls.length))
      return error("the archive lacks some of the agent's calls", turns);

    const reportsContexts = turns.some(({ contexts }) => contexts !== undefined);
    const cited = ids.map((id) => ({ id, ...provenanceOf(evidence, id) }));
    const wanting = cited.filter(
      ({ listed, read, seen }) =>
        read.length + (must_be === "read" ? 0 : listed.length) === 0 ||
        (must_be === "seen" && reportsContexts && seen.length === 0),
    );
    const shown = wanting.length > 0 ? wanting : cited;
    const observed = shown.map((source) => `${cite([source.id])} ${historyOf(source, reportsContexts)}`).join("; ");
    const refs = [...closing, ...new Set(shown.flatMap(({ listed, read }) => [...listed, ...read]))];
    if (wanting.length > 0) return fail(observed, refs);
    if (must_be === "seen" && !reportsContexts) return error(`no reply of the agent's has "contexts"`, turns);
    return overLimit ? unsure(`the answer is over the limit of ${MAX_CITED} citations`) : pass(observed, refs);
  },
});
