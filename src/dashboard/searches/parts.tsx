import type { VNode } from "preact";
import type { SearchLine } from "../../store/searches.js";
import { counted } from "../../views/figures.js";
import { short } from "../shell/parts.js";

const TONES = {
  running: "effect",
  finished: "plain",
  "dry run": "plain",
  stopped: "doubt",
  failed: "ours",
  died: "ours",
};

export function stateOf({ report, died }: SearchLine): keyof typeof TONES | undefined {
  return died ? "died" : report?.state;
}

export function State({ search }: { search: SearchLine }): VNode | null {
  const state = stateOf(search);
  return state ? <span class={`badge ${TONES[state]}`}>{state}</span> : null;
}

export function subjectOf({ report }: SearchLine): string {
  return report ? `${report.command} ${short(report.about)}` : "a search of an earlier release";
}

/** "No finding" is good news, so only a search that came to its end may say it. */
export function findingsOf(search: SearchLine): string {
  const { length } = search.report?.findings ?? [];
  const state = stateOf(search);
  if (length === 0 && (state === "failed" || state === "dry run")) return "No result";
  const found = length > 0 ? counted(length, "finding") : "No finding";
  return state === "finished" ? found : `${found} so far`;
}

/** How much of its budget it has spent. It may finish before all is, and a short bar would then look like work left. */
export function Spent({ search: { report, budget } }: { search: SearchLine }): VNode | null {
  return (
    report && (
      <div class="spent">
        {report.state !== "finished" && (
          <div class="bar" aria-hidden="true">
            <i class="effect" style={{ width: `${(100 * report.attempts) / budget}%` }} />
          </div>
        )}
        <span>
          {report.attempts} of at most {counted(budget, "attempt")}
        </span>
      </div>
    )
  );
}
