import type { VNode } from "preact";
import { ScoreBar } from "./examination.js";
import { costFigures, dimensionFigures, type Figure, percent, type RunTotals, rateFigures } from "./figures.js";
import { type RunState, type ShownStatus, shownCounts } from "./progress.js";
import { Badge, toneOf } from "./status.js";

const metIn = (run: RunState): [ShownStatus, number][] => shownCounts(run).filter(([, count]) => count > 0);

export function Bar({ of }: { of: RunState }): VNode {
  return (
    <div class="bar" aria-hidden="true">
      {metIn(of).map(([status, count]) => (
        <i key={status} class={status === "WAITING" ? undefined : toneOf(status)} style={{ flexGrow: count }} />
      ))}
    </div>
  );
}

/** Those of the counts that are not zero. */
export function Tally({ of }: { of: RunState }): VNode {
  return (
    <>
      {metIn(of).map(([status, count]) => (
        <span key={status} class="tally">
          {count} <Badge status={status} />
        </span>
      ))}
    </>
  );
}

export function Figures({ figures }: { figures: Figure[] }): VNode {
  return (
    <dl class="figures">
      {figures.map(({ name, value, note }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value} {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The six counts, the rates, the four dimensions and the cost. */
export function Overview({ run }: { run: RunTotals }): VNode {
  return (
    <section class="overview" aria-label="Summary">
      <div class="card">
        <h2>Outcome</h2>
        <Figures figures={rateFigures(run)} />
        <Bar of={run} />
        <ul class="counts">
          {shownCounts(run).map(([status, count]) => (
            <li key={status} class={count === 0 ? "none" : undefined}>
              <b>{count}</b> <Badge status={status} />
            </li>
          ))}
        </ul>
      </div>
      <div class="card">
        <h2>Dimensions {run.usable === false && <span class="chip bad">not usable: one is under 60%</span>}</h2>
        {dimensionFigures(run).map(({ name, value, share }) => (
          <ScoreBar key={name} name={name} value={share ?? 0} text={value} />
        ))}
        <h2>Median cost</h2>
        <div class="small">
          <Figures figures={costFigures(run)} />
        </div>
      </div>
    </section>
  );
}

/** A row for each scenario. `linkTo` gives the address of its attempts. */
export function Scenarios({ run, linkTo }: { run: RunTotals; linkTo(scenario: string): string }): VNode {
  const unfired = (name: string): string =>
    (run.never_fired ?? []).flatMap(({ scenario, rule }) => (scenario === name ? rule : [])).join(", ");
  return (
    <table class="card">
      <thead>
        <tr>
          <th scope="col">Scenario</th>
          <th scope="col">Attempts</th>
          <th scope="col">Pass rate</th>
          <th scope="col">Coverage</th>
        </tr>
      </thead>
      <tbody>
        {run.scenarios.map(({ scenario, pass_rate, pass_rate_interval: interval, coverage, ...own }) => (
          <tr key={scenario}>
            <th scope="row">
              <a href={linkTo(scenario)}>{scenario}</a>
              {unfired(scenario) && !own.in_progress && <p class="muted">Never fired: {unfired(scenario)}</p>}
            </th>
            <td>
              <Tally of={own} />
            </td>
            <td>
              {percent(pass_rate)}{" "}
              {run.pass_k && interval && (
                <small>
                  {percent(interval.low)} to {percent(interval.high)}
                </small>
              )}
            </td>
            <td>{percent(coverage)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
