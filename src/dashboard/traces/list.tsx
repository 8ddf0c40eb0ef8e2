import type { VNode } from "preact";
import type { ToolsView } from "../../server/control/tools.js";
import type { TraceLine, TraceMatches } from "../../store/trace-queries.js";
import { ATTEMPT_STATUSES, Badge } from "../../views/status.js";
import { StateChip } from "../runs/state.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Choice, ColumnNames, Copyable, Empty, Heading, Older, short, When } from "../shell/parts.js";
import { filterOf, link, type PageRoute, type Query } from "../shell/route.js";

const TRACES_ON_A_PAGE = 50;
const MAX_NAMES = 3;
const VERDICTS = ATTEMPT_STATUSES.filter((status) => status !== "NOT_RUN");

const namesOf = (named: { name: string }[] = []): string[] => named.map(({ name }) => name);
const andMore = (names: string[]): string => (names.length > MAX_NAMES ? ` +${names.length - MAX_NAMES}` : "");

function Row({ trace_id, replay_of, started_at, calls, tools, faults, scenario, verdict, fate }: TraceLine): VNode {
  return (
    <li>
      <a class="row" href={link("trace", { id: trace_id })}>
        <span class="name">
          <code>{short(trace_id)}</code> {scenario} {replay_of && <span class="chip effect">replay</span>}
        </span>
        <span class="verdict">{verdict ? <Badge status={verdict} /> : <StateChip state={fate} />}</span>
        <span class="count">
          {calls.toLocaleString("en")} <span class="unit">{calls === 1 ? "call" : "calls"}</span>
        </span>
        <code class="tools">{tools.slice(0, MAX_NAMES).join(", ") + andMore(tools)}</code>
        <span class="chips">
          {faults.slice(0, MAX_NAMES).map((fault) => (
            <span key={fault} class="chip doubt">
              ↯ {fault}
            </span>
          ))}
          <small>{andMore(faults)}</small>
        </span>
        <span class="when">
          <When time={started_at} />
        </span>
      </a>
    </li>
  );
}

interface RowsProps {
  filter: Query;
  cursor?: string | number;
  /** How many more fit on the page. */
  room: number;
  url?: string;
  /** Only the first part is kept up to date: the older ones hardly change. */
  older?: boolean;
}

/** A filtered search answers for part of the store at a time. While there is room, the rows go on with the next part. */
function Rows({ filter, cursor, room, url, older }: RowsProps): VNode {
  const { data, error } = useView<TraceMatches>("traces", { ...filter, cursor, limit: room }, { once: older });
  if (!data) return <Pending error={error} />;
  const { traces, next_cursor } = data;
  const left = room - traces.length;
  const nothing = left === TRACES_ON_A_PAGE && !next_cursor;
  return (
    <>
      <Problem error={error} />
      {traces.length > 0 && (
        <ul>
          {traces.map((trace) => (
            <Row key={trace.trace_id} {...trace} />
          ))}
        </ul>
      )}
      {next_cursor && left > 0 ? (
        <Rows filter={filter} cursor={next_cursor} room={left} url={url} older />
      ) : (
        next_cursor && <Older older={link("traces", { ...filter, cursor: next_cursor })} />
      )}
      {nothing && (Object.values(filter).some(Boolean) ? <NoMatch /> : <NoTraces url={url} />)}
    </>
  );
}

function NoMatch(): VNode {
  return (
    <Empty title="No trace matches">
      <p>
        An id is matched by its start. <a href={link("traces")}>Clear the filters</a>
      </p>
    </Empty>
  );
}

function NoTraces({ url }: { url?: string }): VNode {
  return (
    <Empty title="No calls yet">
      <p>
        Point your agent at this URL, and its calls will appear here as they arrive. Or{" "}
        <a href={link("tools")}>try a tool</a> yourself.
      </p>
      {url && <Copyable text={url} />}
    </Empty>
  );
}

export function Traces({ query: { search, tool, fault, verdict, cursor } }: PageRoute): VNode {
  const { data: sandbox } = useView<ToolsView>("tools", {}, { once: true });
  const filter = { search, tool, fault, verdict };
  const field = filterOf("traces", filter);
  return (
    <>
      <Heading title="Traces" facts={["Each is one agent's calls, the newest first"]}>
        {cursor && <Older newest={link("traces", filter)} />}
      </Heading>
      <search class="filters">
        <label class="field wide">
          <span>Trace id</span>
          <input
            type="search"
            placeholder="Starts with…"
            spellcheck={false}
            value={search ?? ""}
            onInput={({ currentTarget }) => field("search").onType(currentTarget.value.trim())}
          />
        </label>
        <Choice label="Tool" any="Any" options={namesOf(sandbox?.tools)} {...field("tool")} />
        <Choice label="Fault" any="Any" options={namesOf(sandbox?.faults).sort()} {...field("fault")} />
        <Choice label="Verdict" any="Any" options={[...VERDICTS, ["none", "Not graded"]]} {...field("verdict")} />
      </search>
      <div class="card rows traces">
        <ColumnNames names={["Trace", "Verdict", "Calls", "Tools", "Faults", "Started"]} />
        <Rows filter={filter} cursor={cursor} room={TRACES_ON_A_PAGE} url={sandbox?.url} />
      </div>
    </>
  );
}
