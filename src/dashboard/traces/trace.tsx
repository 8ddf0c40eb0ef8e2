import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { TraceView } from "../../server/control/queries/trace.js";
import { Checks, citedBy } from "../../views/checks.js";
import { Examined } from "../../views/examination.js";
import { counted } from "../../views/figures.js";
import { useKept } from "../../views/kept.js";
import { Badge } from "../../views/status.js";
import { Waterfall } from "../../views/timeline.js";
import { cut, LongText } from "../../views/value.js";
import { Verdict } from "../review/verdict.js";
import { StateChip } from "../runs/state.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Copyable, Empty, Heading, Pager, short, When } from "../shell/parts.js";
import { link, type PageRoute, useLanding } from "../shell/route.js";
import { TraceActions } from "./actions.js";
import { detailsIn } from "./opened-call.js";
import { StateDifference } from "./state.js";

/** Where the faults lie in a long trace. A pointer can jump by it; the pager does the same for a keyboard. */
function FaultStrip({ pages, page, linkTo }: TraceView & { linkTo(page: number): string }): VNode {
  const most = Math.max(1, ...pages.map(({ faulted }) => faulted));
  return (
    <figure class="strip">
      <figcaption class="muted">Calls with a fault, page by page</figcaption>
      <svg viewBox={`0 0 ${pages.length} 10`} preserveAspectRatio="none" aria-hidden="true">
        {pages.map(({ page: at, faulted }) => (
          <a key={at} href={linkTo(at)} tabindex={-1} class={at === page ? "here" : undefined}>
            <title>{`Page ${at}: ${counted(faulted, "call")} with a fault`}</title>
            <rect x={at - 1} width="1" height="10" />
            <rect x={at - 0.85} y={10 - (8 * faulted) / most} width="0.7" height="10" />
          </a>
        ))}
      </svg>
    </figure>
  );
}

function Grading({ attempt, reviews, run }: TraceView): VNode | null {
  if (!attempt) return null;
  return (
    <section class="card padded" aria-label="Verdict">
      {run?.description && <p class="muted">{run.description}</p>}
      {attempt.reason && (
        <p>
          <LongText text={attempt.reason} />
        </p>
      )}
      <Checks
        checks={attempt.checks}
        linkTo={(at) => link("trace", { id: attempt.trace_id, at })}
        below={(check) => <Verdict attemptId={attempt.attempt_id} check={check} reviews={reviews} />}
      />
      <Examined {...attempt} />
    </section>
  );
}

/** Opens the row that a link led to, and brings it or the top of the wanted page into view. */
function showSought(hasPage: boolean): void {
  const row = document.querySelector(".sought");
  const details = row?.querySelector<HTMLDetailsElement>(":scope > details");
  if (details) details.open = true;
  details?.querySelector("summary")?.focus({ preventScroll: true });
  if (row && row.getBoundingClientRect().top > innerHeight * 0.6) row.scrollIntoView();
  else if (row || hasPage) (row ?? document.querySelector(".waterfall > *"))?.scrollIntoView({ block: "nearest" });
}

export function Trace({ query: { id: asked, page: wanted, at } }: PageRoute): VNode {
  // A trace that was followed stays at its end when it closes.
  const [followed, setFollowed] = useKept("followed", false);
  const latest = followed ? "true" : undefined;
  const { data, error, fresh } = useView<TraceView>("trace", { id: asked, page: wanted, at, latest });
  const isFollowing = data?.trace.closed === false && !wanted && !at;
  useEffect(() => void (isFollowing && setFollowed(true)), [isFollowing]);
  useLanding(fresh, () => showSought(wanted !== undefined));
  if (!data) return <Pending error={error} />;

  const { trace, page, pages, calls, turns, log, run, attempt, fate, has_input, replay_command } = data;
  const id = trace.trace_id;
  const [first = 1, last = 0] = [calls[0]?.seq, calls.at(-1)?.seq];
  const above = run ? `Run ${short(run.run_id)}` : "Traces";
  // The last page of an open trace has no number, so that it moves on with the calls.
  const linkTo = (to: number): string =>
    link("trace", { id: asked, page: to === pages.length && !trace.closed ? null : to });
  const pager = <Pager page={page} pages={pages.length} linkTo={linkTo} />;
  return (
    <>
      <Heading
        title={run ? run.scenario : `Trace ${short(id)}`}
        badge={attempt ? <Badge status={attempt.status} /> : <StateChip state={fate} />}
        above={<a href={run ? link("run", { id: run.run_id }) : link("traces")}>{above}</a>}
        facts={[
          run && `trace ${short(id)}`,
          counted(trace.calls, "call"),
          `seed ${short(trace.seed)}`,
          <When key="when" time={trace.started_at} />,
          !trace.closed && fate !== "died" && "open for more calls",
        ]}
      >
        <TraceActions id={id} hasInput={has_input} />
      </Heading>
      <Problem error={error} />
      {trace.replay_of && (
        <p class="notice effect">
          This is a replay of {short(trace.replay_of)}. <a href={link("replay", { id })}>See it beside its original</a>
        </p>
      )}
      {log && (
        <p class="notice effect">
          This conversation was read from {cut(log.file)}. Its faults are those that come nearest to what the log shows.
          {!log.timed && " The log has no times, so those below give only the order."}
        </p>
      )}
      <Grading {...data} />
      {pages.length > 1 && <FaultStrip {...data} linkTo={linkTo} />}
      {pager}
      <Waterfall
        trace={{ ...trace, calls, turns }}
        cited={attempt ? citedBy(attempt) : undefined}
        sought={at}
        onPage={(before) => (page === 1 || before >= first) && (page >= pages.length || before <= last)}
        detailsOf={detailsIn(id)}
      />
      {trace.calls === 0 && (
        <Empty title="No tool was called">
          <p>{trace.closed ? "The trace is closed, so none will be." : "Calls appear here as they arrive."}</p>
        </Empty>
      )}
      {pager}
      {trace.calls > 0 && <StateDifference id={id} />}
      <h2>Replay it in a terminal</h2>
      <Copyable text={replay_command} />
      {trace.replays.length > 0 && (
        <p class="facts muted">
          {trace.replays.map((replay) => (
            <span key={replay}>
              <a href={link("replay", { id: replay })}>Replay {short(replay)}</a>
            </span>
          ))}
        </p>
      )}
    </>
  );
}
