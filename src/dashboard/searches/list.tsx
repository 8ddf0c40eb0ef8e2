import type { VNode } from "preact";
import type { SearchLine, SearchPage } from "../../store/searches.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { ColumnNames, Copyable, Empty, Heading, Older, short, When } from "../shell/parts.js";
import { link, type PageRoute } from "../shell/route.js";
import { findingsOf, Spent, State, subjectOf } from "./parts.js";

function Row({ search }: { search: SearchLine }): VNode {
  const { search_id, agent, report, used_at } = search;
  return (
    <li>
      <a class="row" href={link("search", { id: search_id })}>
        <span class="name">
          <code>{short(search_id)}</code> {subjectOf(search)} <State search={search} />
        </span>
        <code class="tools">{agent}</code>
        <span>{report && findingsOf(search)}</span>
        <div>
          <Spent search={search} />
        </div>
        <span class="when">
          <When time={report?.started_at ?? used_at} />
        </span>
      </a>
    </li>
  );
}

export function Searches({ query: { cursor } }: PageRoute): VNode {
  const { data, error } = useView<SearchPage>("searches", { cursor });
  if (!data) return <Pending error={error} />;
  const { searches, next_cursor } = data;
  return (
    <>
      <Heading title="Searches" facts={["What explore and shrink have found, the newest first"]} />
      <Problem error={error} />
      {searches.length === 0 ? (
        <Empty title="No searches yet">
          <p>
            A search looks for the faults that break your agent. It appears here where it uses this sandbox's store.
          </p>
          <Copyable text="toolquake explore SCENARIO --agent URL" />
        </Empty>
      ) : (
        <div class="card rows searches">
          <ColumnNames names={["Search", "Agent", "Findings", "Progress", "Started"]} />
          <ul>
            {searches.map((search) => (
              <Row key={search.search_id} search={search} />
            ))}
          </ul>
        </div>
      )}
      <Older
        newest={cursor && link("searches")}
        older={next_cursor !== null && link("searches", { cursor: next_cursor })}
      />
    </>
  );
}
