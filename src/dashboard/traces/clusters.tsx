import type { VNode } from "preact";
import type { ClustersView } from "../../app/queries.js";
import { counted } from "../../views/figures.js";
import { Fold } from "../../views/kept.js";
import { LongText } from "../../views/value.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Choice, Copyable, Empty, Heading, short, When } from "../shell/parts.js";
import { filterOf, link, type PageRoute } from "../shell/route.js";

const MAX_SHOWN = 100;
const ORIGINS = Object.entries({ staging: "Staging", log: "Ingested logs", run: "Runs" });

function Labels({ counts }: { counts: [string, number?][] }): VNode {
  return (
    <span class="chips">
      {counts.map(([label, count]) => (
        <span key={label} class="chip doubt" title="A hint in the user's next message, and no verdict">
          {count === undefined ? label : `${count} ${label}`}
        </span>
      ))}
    </span>
  );
}

function ClusterRow({ cluster, details: { members, labels } }: ClustersView["ranked"][number]): VNode {
  const { traces, check_id, tool, fault_class, first_seen, last_seen, ungraded, example } = cluster;
  const fault = fault_class ? `↯ ${fault_class.replace("_", " ")}` : "no fault";
  return (
    <Fold class="card cluster" name={`${check_id} ${tool} ${fault_class}`}>
      <summary>
        <b>{counted(traces, "trace")}</b> <code>{check_id}</code> {tool && <code class="muted">{tool}</code>}{" "}
        <span class={`chip ${fault_class ? "bad" : "plain"}`}>{fault}</span> <Labels counts={labels} />
        <span class="when">
          <When time={last_seen} />
        </span>
      </summary>
      <div class="body">
        <p>
          The easiest to read is <a href={link("trace", { id: example.trace_id })}>{short(example.trace_id)}</a>, with{" "}
          {counted(example.calls, "call")}: <LongText text={example.reason} />
        </p>
        <p class="muted">
          First seen <When time={first_seen} />.
          {ungraded > 0 && ` ${ungraded} that no run graded went by the record alone.`}
          {traces > members.length && ` These are the latest ${members.length}.`}
        </p>
        <ul>
          {members.map(({ trace_id, started_at, from, calls, at, feedback }) => (
            <li key={trace_id}>
              <a href={link("trace", { id: trace_id, at })}>
                <code>{short(trace_id)}</code>
              </a>
              <small>
                {counted(calls, "call")}, from {from}
              </small>
              <Labels counts={feedback.map((label) => [label])} />
              <span class="when">
                <When time={started_at} />
              </span>
            </li>
          ))}
        </ul>
      </div>
    </Fold>
  );
}

function FeedbackByTool({ feedback }: ClustersView): VNode | null {
  const total = (counts: Record<string, number>): number => Object.values(counts).reduce((a, b) => a + b, 0);
  const rows = Object.entries(feedback).sort(([, a], [, b]) => total(b) - total(a));
  if (rows.length === 0) return null;
  return (
    <>
      <h2>
        Feedback <small>Hints in the users' next messages, from all traces. They are not verdicts</small>
      </h2>
      <table class="card">
        <thead>
          <tr>
            <th scope="col">Tool called in the turn</th>
            <th scope="col">Turns with each label</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MAX_SHOWN).map(([tool, counts]) => (
            <tr key={tool}>
              <th scope="row">{tool === "-" ? "None" : <a href={link("traces", { tool })}>{tool}</a>}</th>
              <td>
                <Labels counts={Object.entries(counts)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Found(view: ClustersView): VNode {
  const { ranked, read, skipped, limit, command } = view;
  const failing = ranked.reduce((total, { cluster }) => total + cluster.traces, 0);
  const left = [
    read >= limit && `Only the newest ${counted(limit, "trace")} are read here.`,
    ranked.length > MAX_SHOWN && `Only the first ${MAX_SHOWN} causes are shown.`,
  ].filter(Boolean);
  return (
    <>
      {ranked.length === 0 ? (
        <Empty title="No trace fails">
          <p>
            Failed attempts are grouped here, with the traces of staging and of toolquake ingest whose record shows a
            failure.
          </p>
        </Empty>
      ) : (
        <section class="clusters" aria-label="Causes">
          <p class="muted">
            {counted(failing, "failing trace")}, {counted(ranked.length, "cause")}. A trace with feedback counts twice
            in the order.
          </p>
          {ranked.slice(0, MAX_SHOWN).map((found) => (
            <ClusterRow key={found.cluster.example.trace_id} {...found} />
          ))}
        </section>
      )}
      {skipped.length > 0 && <p class="notice doubt">Too large to read here: {skipped.map(short).join(", ")}</p>}
      {left.length > 0 && (
        <>
          <p class="muted">{left.join(" ")} This command reads the whole store:</p>
          <Copyable text={command} />
        </>
      )}
      <FeedbackByTool {...view} />
    </>
  );
}

export function Clusters({ query: { origin } }: PageRoute): VNode {
  const { data, error, fresh } = useView<ClustersView>("clusters", { origin });
  return (
    <>
      <Heading title="Clusters" facts={["Failing traces by their likely cause, the most frequent first"]}>
        <Choice label="From" any="Anywhere" options={ORIGINS} {...filterOf("clusters", { origin })("origin")} />
      </Heading>
      {data && fresh ? (
        <>
          <Problem error={error} />
          <Found {...data} />
        </>
      ) : (
        <Pending error={error} />
      )}
    </>
  );
}
