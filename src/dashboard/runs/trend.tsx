import type { VNode } from "preact";
import type { RunLine } from "../../store/run-queries.js";
import { counted, percent } from "../../views/figures.js";
import { unfinishedAs } from "../../views/progress.js";
import { short } from "../shell/parts.js";
import { link } from "../shell/route.js";

const judgedIn = ({ counts }: RunLine): number => counts.PASS + counts.FAIL;

export function passRateOf(run: RunLine): number | null {
  return judgedIn(run) === 0 ? null : run.counts.PASS / judgedIn(run);
}

function Column({ run, mostJudged }: { run: RunLine; mostJudged: number }): VNode {
  const rate = passRateOf(run);
  // A run that is stopped in its last attempts leaves only their errors.
  const unfinished = unfinishedAs(run) ?? (run.counts.EVAL_ERROR > 0 ? "partial" : undefined);
  return (
    <a
      class={unfinished && "unfinished"}
      href={link("run", { id: run.run_id })}
      title={`Run ${short(run.run_id)} of ${run.agent}`}
    >
      <b>{percent(rate)}</b>
      <span class="column" style={{ "--size": judgedIn(run) / mostJudged }}>
        {rate !== null && <i style={{ height: `${rate * 100}%` }} />}
      </span>
      <span>
        {run.counts.PASS}/{judgedIn(run)}
      </span>
      <code>{unfinished ?? run.run_id.slice(0, 4)}</code>
    </a>
  );
}

/** Columns and not a line, since runs that follow each other may be of other agents or scenarios. */
export function Trend({ runs }: { runs: RunLine[] }): VNode | null {
  const drawn = runs.filter(({ replay }) => !replay);
  if (drawn.length < 2) return null;
  const mostJudged = Math.max(1, ...drawn.map(judgedIn));
  return (
    <figure class="card trend">
      <figcaption>
        Pass rate over runs{" "}
        <small>
          the oldest first, and wider for more attempts
          {drawn.length < runs.length && `; ${counted(runs.length - drawn.length, "replay")} left out`}
        </small>
      </figcaption>
      <div>
        {drawn.toReversed().map((run) => (
          <Column key={run.run_id} run={run} mostJudged={mostJudged} />
        ))}
      </div>
    </figure>
  );
}
