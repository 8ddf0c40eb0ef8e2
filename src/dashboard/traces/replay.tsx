import type { VNode } from "preact";
import type { Call } from "../../core/trace.js";
import type { ReplayView, TwinPair } from "../../server/control/queries/replay.js";
import type { ToolsView } from "../../server/control/tools.js";
import { CallRow } from "../../views/call.js";
import { counted } from "../../views/figures.js";
import { Figures } from "../../views/overview.js";
import { Badge } from "../../views/status.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Copyable, Heading, Pager, short, When } from "../shell/parts.js";
import { link, type PageRoute } from "../shell/route.js";
import { detailsIn } from "./opened-call.js";

function Gap({ children }: { children: string }): VNode {
  return <li class="gap muted">{children}</li>;
}

function outcomeOf({ delivery, took_effect }: Call): string {
  return String([delivery.kind === "reply" ? delivery.status : delivery.kind, took_effect]);
}

function PairRow({ twin, live, reworded, unfired, trace }: TwinPair & Pick<ReplayView, "trace">): VNode {
  const missing = !live && trace.closed;
  const added = live && !twin && !live.invalid;
  const turned = live && twin?.call && outcomeOf(live) !== outcomeOf(twin.call);
  const diverges = turned || missing || added || reworded || (live && unfired.length > 0);
  return (
    <ol class={diverges ? "timeline pair diverges" : "timeline pair"}>
      {twin?.call ? (
        <CallRow call={twin.call} detailsOf={detailsIn(trace.replay_of ?? "")}>
          {missing && <span class="chip ours">− missing in the replay</span>}
        </CallRow>
      ) : (
        <Gap>
          {twin ? `Call ${twin.seq}, ${twin.tool}. The original is not in this store.` : "No such call in the original"}
        </Gap>
      )}
      {live ? (
        <CallRow call={live} detailsOf={detailsIn(trace.trace_id)}>
          {added && <span class="chip ours">+ new</span>}
          {reworded && <span class="chip ours">≠ reworded</span>}
          {turned && <span class="chip ours">≠ another outcome</span>}
          {unfired.length > 0 && <span class="chip ours">− {unfired.join(", ")} did not fire</span>}
        </CallRow>
      ) : (
        <Gap>{missing ? "Never made" : "Not made yet"}</Gap>
      )}
    </ol>
  );
}

export function Replay({ query: { id = "", page: wanted } }: PageRoute): VNode {
  const { data, error } = useView<ReplayView>("replay", { id, page: wanted });
  const { data: sandbox } = useView<ToolsView>("tools", {}, { once: true });
  if (!data) return <Pending error={error} />;
  const { trace, verdicts, counts, pairs, page, pages } = data;
  const original = trace.replay_of ?? "";
  const figures = [
    { name: "reworded", value: String(counts.reworded) },
    { name: "new", value: String(counts.new) },
    { name: trace.closed ? "missing" : "not made yet", value: String(counts.missing) },
    { name: trace.closed ? "faults that never fired" : "faults still to fire", value: String(counts.unfired) },
  ];
  return (
    <>
      <Heading
        title={`Replay of ${short(original)}`}
        above={<a href={link("traces")}>Traces</a>}
        facts={[
          "the recorded faults, pinned",
          counted(trace.calls, "call"),
          <When key="when" time={trace.started_at} />,
        ]}
      />
      <Problem error={error} />
      <div class="overview">
        <div class="card">
          <h2>
            Divergence{" "}
            {Object.values(counts).every((count) => count === 0) && (
              <span class="chip good">✓ the same calls met the same faults</span>
            )}
          </h2>
          <Figures figures={figures} />
        </div>
        {!trace.closed && sandbox && (
          <div class="card">
            <h2>Give your agent this URL. Its calls meet the recorded faults</h2>
            <Copyable text={`${sandbox.url}/t/${id}`} />
          </div>
        )}
      </div>
      <div class="waterfall pairs">
        <div class="pair sides">
          <p>
            <b>Original</b> <a href={link("trace", { id: original })}>{short(original)}</a>{" "}
            {verdicts.original && <Badge status={verdicts.original} />}
          </p>
          <p>
            <b>Replay</b> <a href={link("trace", { id })}>{short(id)}</a>{" "}
            {verdicts.replay && <Badge status={verdicts.replay} />}
          </p>
        </div>
        {pairs.map((pair) => (
          <PairRow key={pair.twin ? `twin ${pair.twin.seq}` : pair.live?.seq} {...pair} trace={trace} />
        ))}
      </div>
      <Pager page={page} pages={pages} linkTo={(to) => link("replay", { id, page: to })} />
    </>
  );
}
