import type { VNode } from "preact";
import type { RunLine, RunPage } from "../../store/run-queries.js";
import { percent } from "../../views/figures.js";
import { Bar, Tally } from "../../views/overview.js";
import { unfinishedAs } from "../../views/progress.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Choice, ColumnNames, Copyable, Empty, Heading, LinkButton, Older, short, When } from "../shell/parts.js";
import { filterOf, link, type PageRoute } from "../shell/route.js";
import { StateChip } from "./state.js";
import { passRateOf, Trend } from "./trend.js";

export type RunsView = RunPage & { agents: string[] };

export function scenariosOf({ scenario, scenarios }: RunLine): string {
  return scenarios === 1 ? (scenario ?? "") : `${scenarios} scenarios`;
}

function Row(run: RunLine): VNode {
  return (
    <li>
      <a class="row" href={link("run", { id: run.run_id })}>
        <span class="name">
          <code>{short(run.run_id)}</code> {scenariosOf(run)} {run.replay && <span class="chip effect">replay</span>}{" "}
          <StateChip state={unfinishedAs(run)} />
        </span>
        <code class="tools">{run.agent}</code>
        <span class="chips">
          <Tally of={run} />
        </span>
        <div class="rate">
          <Bar of={run} /> <b>{percent(passRateOf(run))}</b>
        </div>
        <span class="when">
          <When time={run.started_at} />
        </span>
      </a>
    </li>
  );
}

export function Runs({ query: { agent, cursor } }: PageRoute): VNode {
  const { data, error } = useView<RunsView>("runs", { agent, cursor });
  if (!data) return <Pending error={error} />;
  const { runs, agents, next_cursor } = data;
  const field = filterOf("runs", { agent });
  const [candidate, baseline] = runs.filter(({ replay }) => !replay).map(({ run_id }) => run_id);
  return (
    <>
      <Heading title="Runs" facts={["Scenarios played against an agent, the newest first"]}>
        {agents.length > 1 && <Choice label="Agent" any="Any" options={agents} {...field("agent")} />}
        <LinkButton to={runs.length > 1 && link("compare", { baseline, candidate })}>Compare two runs</LinkButton>
      </Heading>
      <Problem error={error} />
      <Trend runs={runs} />
      {runs.length === 0 ? (
        <Empty title="No runs yet">
          <p>
            A run plays scenarios against your agent and grades them. It appears here where it uses this sandbox's
            store. For a first one:
          </p>
          <Copyable text="toolquake demo" />
        </Empty>
      ) : (
        <div class="card rows runs">
          <ColumnNames names={["Run", "Agent", "Attempts", "Pass rate", "Started"]} />
          <ul>
            {runs.map((run) => (
              <Row key={run.run_id} {...run} />
            ))}
          </ul>
        </div>
      )}
      <Older
        newest={cursor && link("runs", { agent })}
        older={next_cursor !== null && link("runs", { agent, cursor: next_cursor })}
      />
    </>
  );
}
