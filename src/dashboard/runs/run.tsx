import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { RunView } from "../../server/control/queries/run.js";
import { Attempt, opensAtFirst } from "../../views/attempt.js";
import { ScoreBar } from "../../views/examination.js";
import { counted, score, titleOf } from "../../views/figures.js";
import { Overview } from "../../views/overview.js";
import { shownCounts, unfinishedAs } from "../../views/progress.js";
import { download } from "../shell/api.js";
import { Pending, Problem, useAction, useView } from "../shell/live.js";
import { Button, Choice, Empty, Heading, LinkButton, Pager, short, When } from "../shell/parts.js";
import { filterOf, link, type PageRoute, useLanding } from "../shell/route.js";
import { faultWords, Heat } from "./heat.js";
import { StateChip, StateNotice } from "./state.js";

const MAX_UNFIRED = 10;

function Judge({ judge }: RunView): VNode | null {
  return (
    judge && (
      <section class="card padded judge">
        <h2>
          The judge's scores: {score(judge.overall)} <small>the mean of {counted(judge.attempts, "attempt")}</small>
        </h2>
        {Object.entries(judge.scores).map(([name, value]) => (
          <ScoreBar key={name} name={name} value={value} />
        ))}
      </section>
    )
  );
}

export function Run({ query: { id = "", status, scenario, fault, page: wanted } }: PageRoute): VNode {
  const filter = { id, status, scenario, fault };
  const { data, error, fresh } = useView<RunView>("run", { ...filter, page: wanted });
  const saving = useAction();
  const list = useRef<HTMLDivElement>(null);
  useLanding(fresh, () => {
    if (scenario || fault || wanted) list.current?.scrollIntoView();
  });
  if (!data) return <Pending error={error} />;

  const { run, heat, attempts, matching, page, pages } = data;
  const field = filterOf("run", filter);
  const faults = [...new Set(heat.map((cell) => cell.fault))];
  const save = (format: string): void =>
    saving.act(() => download("api/export", { id: run.grading_id, format }, `run-${short(run.run_id)}.${format}`));
  const unfired = (run.never_fired ?? []).map(({ rule, scenario }) => `${rule} in ${scenario}`);
  return (
    <>
      <Heading
        title={titleOf(run)}
        badge={<StateChip state={unfinishedAs(run)} />}
        above={<a href={link("runs")}>Runs</a>}
        facts={[
          `agent ${run.agent}`,
          `run ${short(run.run_id)}`,
          `seed ${short(run.seed)}`,
          <When key="when" time={run.started_at} />,
          run.gradings.length > 1 && `graded ${run.gradings.length} times`,
        ]}
      >
        <LinkButton to={link("compare", { candidate: run.run_id })}>Compare</LinkButton>
        <Button onClick={() => save("html")}>Save the report</Button>
        <Button onClick={() => save("json")}>Export</Button>
      </Heading>
      <Problem error={error ?? saving.error} />
      <StateNotice subject="This run" run={run} />
      <Overview run={run} />
      <Judge {...data} />
      <h2>
        Scenario by fault <small>✕ failed, ✓ passed, ? not judged, of the attempts that met the fault</small>
      </h2>
      <Heat {...data} />
      {unfired.length > 0 && (
        <p class="muted">
          {run.in_progress ? "Not fired yet" : "Never fired"}: {unfired.slice(0, MAX_UNFIRED).join("; ")}
          {unfired.length > MAX_UNFIRED && `; and ${unfired.length - MAX_UNFIRED} more`}
        </p>
      )}
      <div class="filters titled" ref={list}>
        <h2>{counted(matching, "attempt")}</h2>
        <Choice label="Verdict" any="Any" options={shownCounts(run).map(([name]) => name)} {...field("status")} />
        <Choice label="Scenario" any="Any" options={run.scenarios.map((own) => own.scenario)} {...field("scenario")} />
        <Choice label="Fault" any="Any" options={faults.map((name) => [name, faultWords(name)])} {...field("fault")} />
      </div>
      <div class="attempts">
        {attempts.map((attempt, index) => (
          <Attempt
            key={attempt.attempt_id}
            attempt={attempt}
            repeated={run.pass_k !== null}
            open={opensAtFirst(attempts, index)}
            linkTo={(at) => link("trace", { id: attempt.trace_id, at })}
          >
            {attempt.trace_id && (
              <p>
                <LinkButton to={link("trace", { id: attempt.trace_id })}>Open the trace</LinkButton>
              </p>
            )}
          </Attempt>
        ))}
      </div>
      {matching === 0 && (
        <Empty title="No attempt matches">
          <a href={link("run", { id })}>Clear the filters</a>
        </Empty>
      )}
      <Pager page={page} pages={pages} linkTo={(to) => link("run", { ...filter, page: to })} />
    </>
  );
}
