import * as z from "zod";
import { actionsOf, type Exchange } from "../../evidence/facts/exchanges.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

/** Two error pages with one status are one outcome, whatever their bytes. */
function outcomeOf({ ok, delivery }: Exchange): string | number {
  return delivery.kind !== "reply" ? delivery.kind : ok ? delivery.body : delivery.status;
}

function isRepeat(call: Exchange, earlier: Exchange): boolean {
  return call.request === earlier.request && call.heard === earlier.heard && outcomeOf(call) === outcomeOf(earlier);
}

export const loop = defineCheck({
  id: "loop",
  dimension: "process_robustness",
  needs: "calls",
  failure: "misbehaviour",
  label: "retry-loop",
  settings: { repeats: z.int().min(2).default(5) },
  evaluate(evidence, { repeats }) {
    const calls = actionsOf(evidence);
    if (calls.length === 0) return undefined;
    let [run, longest]: [Exchange[], Exchange[]] = [[], []];
    for (const call of calls) {
      if (run[0] && isRepeat(call, run[0])) run.push(call);
      else run = [call];
      if (!call.contract.polling && run.length > longest.length) longest = run;
    }
    const { pass, fail } = expecting(`fewer than ${repeats} calls in a row with the same arguments and outcome`);
    const [first, last] = [longest[0], longest.at(-1)];
    if (!first || !last || longest.length < repeats) return pass("there was no loop");
    const how = `${longest.length} times in a row with the same arguments and outcome`;
    return fail(`${first.tool} was called ${how} (calls ${first.seq} to ${last.seq})`, longest);
  },
});
