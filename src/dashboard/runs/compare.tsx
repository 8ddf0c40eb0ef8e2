import type { VNode } from "preact";
import type { Shift } from "../../statistics/comparison/change.js";
import type { Comparison, ScenarioStanding } from "../../statistics/comparison/compare.js";
import { duration } from "../../views/figures.js";
import { Figures } from "../../views/overview.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Choice, ColumnNames, Empty, Heading, short } from "../shell/parts.js";
import { filterOf, link, type PageRoute } from "../shell/route.js";
import { type RunsView, scenariosOf } from "./list.js";

const LOOKS: Record<Shift, [tone: string, sign: string]> = {
  regressed: ["bad", "▼"],
  undecided: ["doubt", "?"],
  fixed: ["good", "▲"],
  unchanged: ["plain", "="],
};

function Side({ name, run }: { name: string; run: Comparison["baseline"] }): VNode {
  const { tool_calls, tokens, duration_ms } = run.cost;
  const figures = [
    { name: "passed", value: `${run.passed}/${run.attempts}` },
    { name: "mean calls", value: tool_calls?.toFixed(1) ?? "n/a" },
    { name: "mean tokens", value: tokens?.toFixed(0) ?? "n/a" },
    { name: "mean time", value: duration_ms === null ? "n/a" : duration(duration_ms) },
  ];
  return (
    <div class="card">
      <h2>
        {name}: <a href={link("run", { id: run.run_id })}>{short(run.run_id)}</a> · {run.agent}
      </h2>
      <Figures figures={figures} />
    </div>
  );
}

function Outcome({ side, standing }: { side: string; standing: ScenarioStanding | null }): VNode {
  if (!standing) return <span class="muted">Not in the {side}</span>;
  const words = `${standing.passed}/${standing.attempts} passed`;
  return (
    <span>
      <span class="unit">{side}:</span>{" "}
      {standing.trace_id ? <a href={link("trace", { id: standing.trace_id })}>{words}</a> : words}
      <small>{standing.failed_checks.join(", ")}</small>
    </span>
  );
}

function Result({ baseline, candidate }: { baseline: string; candidate: string }): VNode {
  const { data, error } = useView<Comparison>("comparison", { baseline, candidate });
  if (!data) return <Pending error={error} />;
  return (
    <>
      <Problem error={error} />
      <div class="overview">
        <Side name="Baseline" run={data.baseline} />
        <Side name="Candidate" run={data.candidate} />
      </div>
      {data.differences.length > 0 && (
        <details class="notice doubt">
          <summary>
            What differs between the two: {[...new Set(data.differences.map((difference) => difference.in))].join(", ")}
          </summary>
          {data.differences.map(({ in: kind, detail, scenarios }) => (
            <p key={kind + detail}>
              <b>{kind}</b>: {detail} <small>({scenarios.join(", ")})</small>
            </p>
          ))}
        </details>
      )}
      <h2 class="facts">
        {Object.entries(data.counts).map(([change, count]) => (
          <span key={change}>
            {count} {change}
          </span>
        ))}
      </h2>
      <div class="card rows changes">
        <ColumnNames names={["Scenario", "Change", "Baseline", "Candidate"]} />
        <ul>
          {data.scenarios.map(({ scenario, change, reason, ...sides }) => (
            <li key={scenario} class="row">
              <b>{scenario}</b>
              <span>
                <span class={`badge ${LOOKS[change][0]}`}>
                  {LOOKS[change][1]} {change}
                </span>
                <small>{reason}</small>
              </span>
              <Outcome side="baseline" standing={sides.baseline} />
              <Outcome side="candidate" standing={sides.candidate} />
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}

export function Compare({ query: { baseline, candidate } }: PageRoute): VNode {
  const { data } = useView<RunsView>("runs");
  const field = filterOf("compare", { baseline, candidate });
  const options = (data?.runs ?? []).map((run): [string, string] => [
    run.run_id,
    `${short(run.run_id)} · ${run.agent} · ${scenariosOf(run)}`,
  ]);
  return (
    <>
      <Heading title="Two runs compared" above={<a href={link("runs")}>Runs</a>} />
      <div class="filters">
        <Choice label="Baseline" any="Choose a run" options={options} {...field("baseline")} />
        <Choice label="Candidate" any="Choose a run" options={options} {...field("candidate")} />
      </div>
      {baseline && candidate ? (
        <Result baseline={baseline} candidate={candidate} />
      ) : (
        <Empty title="Choose a baseline and a candidate">
          <p>Runs with the same seed and repeats meet the same faults, so they compare best.</p>
        </Empty>
      )}
    </>
  );
}
