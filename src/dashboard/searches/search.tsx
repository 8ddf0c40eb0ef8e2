import type { VNode } from "preact";
import type { FindingNote } from "../../evidence/search-report.js";
import type { SearchLine } from "../../store/searches.js";
import { LongText } from "../../views/value.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Heading, LinkButton, short, When } from "../shell/parts.js";
import { link, type PageRoute } from "../shell/route.js";
import { findingsOf, Spent, State, stateOf, subjectOf } from "./parts.js";

function Finding({ check_id, status, reason, scenario, under, counts, trace_id, scenario_file }: FindingNote): VNode {
  const rows = Object.entries({ In: [scenario], Under: under, Counts: [counts], Test: [scenario_file] });
  return (
    <article class="card padded finding">
      <h3>
        <span class={`badge ${status === "inconclusive" ? "doubt" : "bad"}`}>{status.replaceAll("_", " ")}</span>{" "}
        <code>{check_id}</code>
      </h3>
      <p>
        <LongText text={reason} />
      </p>
      <dl class="talk">
        {rows.map(
          ([name, lines]) =>
            lines[0] && (
              <div key={name}>
                <dt class="who">{name}</dt>
                <dd>{lines.join("\n")}</dd>
              </div>
            ),
        )}
      </dl>
      {trace_id && (
        <p>
          <LinkButton to={link("trace", { id: trace_id })}>Open the trace</LinkButton>
        </p>
      )}
    </article>
  );
}

export function Search({ query: { id = "" } }: PageRoute): VNode {
  const { data: search, error } = useView<SearchLine>("search", { id });
  if (!search) return <Pending error={error} />;
  const { search_id, agent, seed, report, used_at } = search;
  const state = stateOf(search);
  return (
    <>
      <Heading
        title={report ? findingsOf(search) : "No report was kept"}
        badge={<State search={search} />}
        above={<a href={link("searches")}>Searches</a>}
        facts={[
          subjectOf(search),
          `agent ${agent}`,
          `search ${short(search_id)}`,
          `seed ${short(seed)}`,
          <When key="when" time={report?.started_at ?? used_at} />,
        ]}
      >
        <LinkButton to={report?.command === "shrink" && link("trace", { id: report.about })}>
          Open the original trace
        </LinkButton>
      </Heading>
      <Problem error={error} />
      <section class="card padded" aria-label="Progress">
        <Spent search={search} />
        {state === "running" && <p>Now: {report?.stage}. Findings get their trace and their test at the end.</p>}
        {(state === "stopped" || state === "died") && (
          <p>
            It was last at work on <When time={used_at} />. To carry on, give the same command with{" "}
            <code>--resume {short(search_id)}</code>
          </p>
        )}
      </section>
      {report?.findings.map((finding, index) => (
        <Finding key={index} {...finding} />
      ))}
      {report?.remarks.map(({ title, lines }) => (
        <section key={title} class="card padded">
          <h3>{title}</h3>
          <ul>
            {lines.map((line) => (
              <li key={line}>
                <LongText text={line} />
              </li>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
