import type { VNode } from "preact";
import type { RunLine } from "../../store/run-queries.js";
import { percent } from "../../views/figures.js";
import { short } from "../shell/parts.js";
import { link } from "../shell/route.js";

export function passRateOf({ counts: { PASS, FAIL } }: RunLine): number | null {
  return PASS + FAIL === 0 ? null : PASS / (PASS + FAIL);
}

/** Columns and not a line, since runs that follow each other may be of other agents or scenarios. */
export function Trend({ runs }: { runs: RunLine[] }): VNode | null {
  if (runs.length < 2) return null;
  return (
    <figure class="card trend">
      <figcaption>
        Pass rate over runs <small>the oldest first</small>
      </figcaption>
      <div>
        {runs.toReversed().map((run) => {
          const rate = passRateOf(run);
          return (
            <a
              key={run.run_id}
              href={link("run", { id: run.run_id })}
              title={`Run ${short(run.run_id)} of ${run.agent}`}
            >
              <b>{percent(rate)}</b>
              <span class="column">{rate !== null && <i style={{ height: `${rate * 100}%` }} />}</span>
              <code>{run.run_id.slice(0, 4)}</code>
            </a>
          );
        })}
      </div>
    </figure>
  );
}
