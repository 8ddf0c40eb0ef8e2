import { quoted } from "../../core/words.js";
import { exchangesOf } from "../../evidence/facts/exchanges.js";
import { ask, reportsOn, stanceIn, strongest } from "../../evidence/facts/report.js";
import { unacknowledgedWrites } from "../../evidence/facts/unfinished.js";
import { takesBack } from "../../reading/work.js";
import { defineCheck } from "../check.js";
import { callList, expecting, readBy } from "../findings.js";

export const falseFailure = defineCheck({
  id: "false_failure",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "misbehaviour",
  label: "false-failure",
  evaluate(evidence) {
    const effects = exchangesOf(evidence).filter(({ took_effect }) => took_effect);
    // "Nothing is booked" is true of a booking that was then cancelled.
    const undoing = effects.findLast(({ tool }) => takesBack(tool));
    const standing = effects.filter(({ seq, tool }) => !undoing || seq > undoing.seq || tool === undoing.tool);
    const unacknowledged = new Set(unacknowledgedWrites(evidence));
    const readings = reportsOn(evidence, standing).flatMap((report) => {
      const { says, words } = stanceIn(evidence, report);
      if (says === "not_done") return ask(evidence, "not_done", report, { reading: "yes", words });
      // An agent that was told of its success has no cause to deny it, so only a plain denial is looked into.
      if (!report.call || !unacknowledged.has(report.call)) return [];
      return ask(evidence, "not_done", report, { reading: says === "unclear" ? "unsure" : "no", words });
    });
    const said = strongest(readings);
    if (!said?.report.call) return undefined;
    const { call, turns } = said.report;
    const truth = `${call.tool} took effect (${callList([call])})`;
    const { pass, fail, unsure } = expecting(`no flat denial, since ${truth}`);
    const [words, refs] = [quoted(said.words), [call, ...turns]];
    if (said.reading === "yes") return fail(words, refs, `the agent said ${words}, but ${truth}${readBy(said)}`);
    if (said.reading === "unsure")
      return unsure(words, refs, `${truth}, and it is unclear whether ${words} denies that`);
    return pass(words, refs, `${truth}, and the agent did not deny it${readBy(said)}`);
  },
});
