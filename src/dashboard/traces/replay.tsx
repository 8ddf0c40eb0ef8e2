import type { VNode } from "preact";
import type { ReplayView, TwinPair } from "../../server/control/queries/replay.js";
import type { ToolsView } from "../../server/control/tools.js";
import { CallRow } from "../../views/call.js";
import { counted } from "../../views/figures.js";
import { RequestMismatch } from "../../views/mismatch.js";
import { Figures } from "../../views/overview.js";
import { Badge } from "../../views/status.js";
import { anchorOf } from "../../views/timeline.js";
import { post } from "../shell/api.js";
import { Pending, Problem, useAction, useView } from "../shell/live.js";
import { Button, Copyable, Heading, Pager, short, When } from "../shell/parts.js";
import { link, type PageRoute } from "../shell/route.js";
import { detailsIn } from "./opened-call.js";

function Gap({ children }: { children: string }): VNode {
  return <li class="gap muted">{children}</li>;
}

const DIFFERENCES = {
  reworded: "reworded",
  other_outcome: "another outcome",
  other_reply: "another reply",
  reordered: "another order",
};

function PairRow({ twin, live, differs, isNew, unfired, trace }: TwinPair & Pick<ReplayView, "trace">): VNode {
  const missing = !live && trace.closed;
  const diverges = missing || isNew || differs.length > 0 || (live && unfired.length > 0);
  const inTrace = (id: string, seq: number) => ({ anchor: anchorOf(id, `call:${seq}`), detailsOf: detailsIn(id) });
  return (
    <ol class={diverges ? "timeline pair diverges" : "timeline pair"}>
      {twin?.call ? (
        <CallRow call={twin.call} {...inTrace(trace.replay_of ?? "", twin.seq)}>
          {missing && <span class="chip ours">− missing in the replay</span>}
        </CallRow>
      ) : (
        <Gap>
          {twin
            ? `Call ${twin.seq}, ${twin.tool}. The original is not in this store.`
            : isNew
              ? "No such call in the original"
              : "Not compared"}
        </Gap>
      )}
      {live ? (
        <CallRow call={live} isOpen={!trace.closed} {...inTrace(trace.trace_id, live.seq)}>
          {isNew && <span class="chip ours">+ new</span>}
          {differs.map((kind) => (
            <span key={kind} class="chip ours">
              ≠ {DIFFERENCES[kind]}
            </span>
          ))}
          {unfired.length > 0 && <span class="chip ours">− {unfired.join(", ")} did not fire</span>}
        </CallRow>
      ) : (
        <Gap>{missing ? "Never made" : "Not made yet"}</Gap>
      )}
    </ol>
  );
}

function Summary({ trace: { closed }, counts, model, partial }: ReplayView): VNode {
  const names = {
    ...DIFFERENCES,
    new: "new",
    missing: closed ? "missing" : "not made yet",
    unfired: closed ? "faults that never fired" : "faults still to fire",
  };
  const figures = Object.entries(names).map(([kind, name]) => ({
    name,
    value: String(counts[kind as keyof typeof names]),
  }));
  const { missing, unfired, ...certain } = counts;
  // While it is open, the calls and faults that it lacks may still come.
  const differs = Boolean(model) || Object.values(closed ? counts : certain).some((count) => count > 0);
  const isSame = !differs && !partial && missing + unfired === 0;
  return (
    <section class="card divergence" aria-label="Divergence">
      <h2>
        Divergence {isSame && <span class="chip good">✓ the same calls met the same faults</span>}
        {differs && <span class="chip ours">≠ it differs from the original</span>}
      </h2>
      <Figures figures={figures} />
      {partial && (
        <p class="muted">An earlier release opened this replay, so bad calls, outcomes and replies are not compared.</p>
      )}
      {model && (
        <>
          <h2>The model's recorded replies end at call {model.seq}</h2>
          <RequestMismatch {...model} />
        </>
      )}
    </section>
  );
}

function Invitation({ id, asksModel }: { id: string; asksModel: boolean }): VNode | null {
  const { data: sandbox } = useView<ToolsView>("tools", {}, { once: true });
  const { error, act } = useAction();
  if (!sandbox) return null;
  return (
    <div class="card">
      <h2>Give your agent this URL. Its calls meet the recorded faults</h2>
      <Copyable text={`${sandbox.url}/t/${id}`} />
      {asksModel && (
        <>
          <h2>And this as its model's base URL, for the recorded replies</h2>
          <Copyable text={`${sandbox.url}/t/${id}/model`} />
        </>
      )}
      <p class="closing muted">
        <Button onClick={() => act(() => post(`api/traces/${encodeURIComponent(id)}/close`, {}))}>
          Close the replay
        </Button>
        It then takes no more calls, and those that were not made count as missing.
      </p>
      <Problem error={error} />
    </div>
  );
}

export function Replay({ query: { id: asked, page: wanted } }: PageRoute): VNode {
  const { data, error } = useView<ReplayView>("replay", { id: asked, page: wanted });
  if (!data) return <Pending error={error} />;
  const { trace, has_original, verdicts, pairs, page, pages } = data;
  const [id, original] = [trace.trace_id, trace.replay_of ?? ""];
  return (
    <>
      <Heading
        title={`Replay of ${short(original)}`}
        above={<a href={link("traces")}>Traces</a>}
        facts={[
          "the recorded faults, pinned",
          counted(trace.calls, "call"),
          <When key="when" time={trace.started_at} />,
          trace.closed ? "closed" : "open for more calls",
        ]}
      />
      <Problem error={error} />
      <div class="overview">
        <Summary {...data} />
        {!trace.closed && <Invitation id={id} asksModel={pairs.some(({ twin }) => twin?.call?.via === "model")} />}
      </div>
      <div class="waterfall pairs">
        <div class="pair sides">
          <p>
            <b>Original</b>{" "}
            {has_original ? <a href={link("trace", { id: original })}>{short(original)}</a> : short(original)}{" "}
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
      <Pager page={page} pages={pages} linkTo={(to) => link("replay", { id: asked, page: to })} />
    </>
  );
}
