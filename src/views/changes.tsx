import type { VNode } from "preact";
import type { Change } from "../core/trace.js";
import { differenceOfValues, type Stretch } from "./difference.js";
import { counted } from "./figures.js";
import { DifferenceSide } from "./sides.js";
import { cut } from "./value.js";

const MAX_PLACE_CHARS = 200;
const SIGNS = { insert: "+", update: "~", delete: "−" };

function placeOf({ collection, index, path = [] }: Change): string {
  const steps = index === undefined ? path : [index];
  return collection + steps.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
}

function stretchesOf({ op, before = null, after = null }: Change): Stretch[] {
  if (op === "update") return differenceOfValues(before, after);
  return [
    { text: JSON.stringify(op === "insert" ? after : before, null, 2), in: op === "insert" ? "delivery" : "truth" },
  ];
}

function Changed({ change }: { change: Change }): VNode {
  const { op, by } = change;
  const stretches = stretchesOf(change);
  const side = (which: Stretch["in"]): VNode => (
    <pre class={which === "truth" ? "before" : "after"}>
      <DifferenceSide stretches={stretches} side={which} tag="mark" />
    </pre>
  );
  return (
    <li class="value">
      <p>
        <code>{`${SIGNS[op]} ${op} ${cut(placeOf(change), MAX_PLACE_CHARS)}`}</code>{" "}
        {by && <span class="chip doubt">by the rule {by}</span>}
      </p>
      <div class="values">
        {op !== "insert" && side("truth")}
        {op !== "delete" && side("delivery")}
      </div>
    </li>
  );
}

/** Each change to the state: what was there, beside what is there now. `total` is how many there are in all. */
export function StateChanges({ changes, total }: { changes: Change[]; total: number }): VNode {
  return (
    <ul class="state-changes">
      {changes.map((change, at) => (
        <Changed key={at} change={change} />
      ))}
      {total > changes.length && <li class="muted">and {counted(total - changes.length, "more change")}</li>}
    </ul>
  );
}
