import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ReviewItem, ReviewView } from "../../server/control/queries/review.js";
import { CheckList } from "../../views/checks.js";
import { cut } from "../../views/value.js";
import { download } from "../shell/api.js";
import { Pending, Problem, useAction, useView } from "../shell/live.js";
import { Button, Empty, Heading, Older, short } from "../shell/parts.js";
import { link, type PageRoute } from "../shell/route.js";
import { Verdict } from "./verdict.js";

function Item({ item, onSaved }: { item: ReviewItem; onSaved(words: string): void }): VNode {
  const { attempt_id, trace_id, scenario, repeat, run_id, agent, turns, checks, reviews } = item;
  return (
    <article class="card padded">
      <div class="item-head">
        <h2>
          {scenario} <small>#{repeat}</small>
        </h2>
        <p class="facts muted">
          <span>{agent}</span>
          <span>
            <a href={link("run", { id: run_id })}>Run {short(run_id)}</a>
          </span>
          <span>
            <a href={link("trace", { id: trace_id })}>Open the trace</a>
          </span>
        </p>
      </div>
      <dl class="talk">
        {turns.map(({ turn, input, answer, failure }) => (
          <div key={turn}>
            <dt class="who">User</dt>
            <dd>{cut(input)}</dd>
            <dt class="who">Agent</dt>
            <dd>{answer ? cut(answer.final) : <i>No answer: {failure?.message}</i>}</dd>
          </div>
        ))}
      </dl>
      <CheckList
        checks={checks}
        linkTo={(at) => link("trace", { id: trace_id, at })}
        below={(check) => (
          <Verdict
            attemptId={attempt_id}
            check={check}
            reviews={reviews}
            onSaved={({ status }) => onSaved(`Saved: ${check.check_id} of ${scenario} #${repeat} is ${status}.`)}
          />
        )}
      />
    </article>
  );
}

export function Queue({ query: { show, cursor } }: PageRoute): VNode {
  const { data, error } = useView<ReviewView>("review", { show, cursor });
  const [saved, setSaved] = useState("");
  const status = useRef<HTMLParagraphElement>(null);
  // The form that had the focus is gone, and the next is a few tabs on from here.
  useEffect(() => void (saved && status.current?.focus()), [saved]);
  const saving = useAction();
  const exportLabels = (): void => saving.act(() => download("api/labels", {}, "labels.json"));
  const reviewed = show === "reviewed";
  return (
    <>
      <Heading
        title="Review"
        facts={["Checks that the machine could not decide. Your verdict is stored beside its own"]}
      >
        <Button onClick={exportLabels}>Export labels for calibrate</Button>
      </Heading>
      <nav class="tabs" aria-label="Queues">
        <a href={link("review")} aria-current={reviewed ? undefined : "page"}>
          Waiting
        </a>
        <a href={link("review", { show: "reviewed" })} aria-current={reviewed ? "page" : undefined}>
          Reviewed
        </a>
      </nav>
      <p class="notice good" role="status" tabIndex={-1} ref={status}>
        {saved}
      </p>
      <Problem error={saving.error} />
      {data ? <Problem error={error} /> : <Pending error={error} />}
      {data?.items.map((item) => (
        <Item key={item.attempt_id} item={item} onSaved={setSaved} />
      ))}
      {data?.items.length === 0 && (
        <Empty title={reviewed ? "Nothing has been reviewed" : "Nothing waits for review"}>
          <p>
            {reviewed
              ? "Give a verdict on a waiting check, and it is listed here."
              : "An attempt comes here when it ends as REVIEW_REQUIRED."}{" "}
            <a href={link("runs")}>See the runs</a>
          </p>
        </Empty>
      )}
      <Older
        newest={cursor && link("review", { show })}
        older={Boolean(data?.next_cursor) && link("review", { show, cursor: data?.next_cursor })}
      />
    </>
  );
}
