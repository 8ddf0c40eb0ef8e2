import type { VNode } from "preact";
import type { Shift } from "../../statistics/comparison/change.js";
import type { Comparison, ScenarioStanding } from "../../statistics/comparison/compare.js";
import { duration } from "../../views/figures.js";
import { Fold } from "../../views/kept.js";
import { Figures } from "../../views/overview.js";
import { passedOf } from "../../views/progress.js";
import { filterTo } from "../shell/history.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Button, Choice, ColumnNames, Empty, Heading, short } from "../shell/parts.js";
import { filterOf, link, type PageRoute } from "../shell/route.js";
import { useRunChoices } from "./choices.js";
import { StateNotice } from "./state.js";

const LOOKS: Record<Shift, [tone: string, sign: string]> = {
  regressed: ["bad", "▼"],
  undecided: ["doubt", "?"],
  fixed: ["good", "▲"],
  unchanged: ["plain", "="],
};

function Side({ name, run }: { name: string; run: Comparison["baseline"] }): VNode {
  const { tool_calls, tokens, duration_ms } = run.cost;
  const { to_come = 0 } = run;
  const figures = [
    {
      name: "passed",
      value: `${run.passed}/${run.attempts - to_come}`,
      note: to_come > 0 ? `${to_come} to come` : undefined,
    },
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
  const words = passedOf(standing, " passed");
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
      <StateNotice subject="The baseline" run={data.baseline.unfinished} />
      <StateNotice subject="The candidate" run={data.candidate.unfinished} />
      <div class="overview two-runs">
        <Side name="Baseline" run={data.baseline} />
        <Side name="Candidate" run={data.candidate} />
      </div>
      {data.differences.length > 0 && (
        <Fold name="differences" class="notice doubt">
          <summary>
            What differs between the two: {[...new Set(data.differences.map((difference) => difference.in))].join(", ")}
          </summary>
          {data.differences.map(({ in: kind, detail, scenarios }) => (
            <p key={kind + detail}>
              <b>{kind}</b>: {detail} <small>({scenarios.join(", ")})</small>
            </p>
          ))}
        </Fold>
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
  const { options, error } = useRunChoices();
  const wholeId = (start?: string): string | undefined => {
    const [only, another] = options.filter(([id]) => start && id.startsWith(start));
    return only && !another ? only[0] : start;
  };
  const field = filterOf("compare", { baseline: wholeId(baseline), candidate: wholeId(candidate) });
  const swap = (): void => filterTo(link("compare", { baseline: candidate, candidate: baseline }));
  return (
    <>
      <Heading title="Two runs compared" above={<a href={link("runs")}>Runs</a>} />
      <div class="filters two-runs">
        <Choice label="Baseline" any="Choose a run" options={options} {...field("baseline")} />
        <Button onClick={swap}>Swap</Button>
        <Choice label="Candidate" any="Choose a run" options={options} {...field("candidate")} />
      </div>
      <Problem error={error} />
      {baseline && candidate ? (
        <Result key={`${baseline} ${candidate}`} baseline={baseline} candidate={candidate} />
      ) : (
        <Empty title="Choose a baseline and a candidate">
          <p>Runs with the same seed and repeats meet the same faults, so they compare best.</p>
        </Empty>
      )}
    </>
  );
}
