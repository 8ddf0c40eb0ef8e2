import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ReviewItem, ReviewView } from "../../server/control/queries/review.js";
import { CheckList } from "../../views/checks.js";
import { useKept } from "../../views/kept.js";
import { Readings } from "../../views/readings.js";
import { LongText } from "../../views/value.js";
import { Pending, Problem, useView } from "../shell/live.js";
import { Empty, Heading, Older, short } from "../shell/parts.js";
import { link, type PageRoute } from "../shell/route.js";
import { ExportLabels } from "./labels.js";
import { Verdict } from "./verdict.js";

type ItemProps = { item: ReviewItem; onWritten(): void; onSaved(words: string): void };

function Item({ item, onWritten, onSaved }: ItemProps): VNode {
  const { attempt_id, trace_id, scenario, variant, repeat, run_id, agent, turns, checks, reviews, readings } = item;
  return (
    <article class="card padded" onInput={onWritten}>
      <div class="item-head">
        <h2>
          {scenario}{" "}
          <small>
            {variant} #{repeat}
          </small>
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
            <dd>
              <LongText text={input} />
            </dd>
            <dt class="who">Agent</dt>
            <dd>{answer ? <LongText text={answer.final} /> : <i>No answer: {failure?.message}</i>}</dd>
          </div>
        ))}
      </dl>
      <Readings readings={readings} />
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
  const [written, setWritten] = useKept<string[]>(`written in ${link("review", { show, cursor })}`, []);
  const { data, error } = useView<ReviewView>("review", { show, cursor, also: written.join() });
  const [saved, setSaved] = useState("");
  useEffect(() => setSaved(""), [show, cursor]);
  const status = useRef<HTMLParagraphElement>(null);
  // The form that has the focus is about to go, so the next takes it.
  const onSaved = (words: string): void => {
    const forms = [...document.querySelectorAll("form.review")];
    const next = forms[forms.findIndex((form) => form.contains(document.activeElement)) + 1];
    (next?.querySelector("input") ?? status.current)?.focus({ preventScroll: true });
    setSaved(words);
  };
  const reviewed = show === "reviewed";
  return (
    <>
      <Heading
        title="Review"
        facts={["Checks that the machine could not decide. Your verdict is stored beside its own"]}
      >
        <ExportLabels />
      </Heading>
      <nav class="tabs" aria-label="Queues">
        <a href={link("review")} aria-current={reviewed ? undefined : "page"}>
          Waiting
        </a>
        <a href={link("review", { show: "reviewed" })} aria-current={reviewed ? "page" : undefined}>
          Reviewed
        </a>
      </nav>
      {data ? <Problem error={error} /> : <Pending error={error} />}
      {data?.items.map((item) => (
        <Item
          key={item.attempt_id}
          item={item}
          onWritten={() => setWritten([...new Set([item.attempt_id, ...written])])}
          onSaved={onSaved}
        />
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
      <p class="notice good saved" role="status" tabIndex={-1} ref={status}>
        {saved}
      </p>
    </>
  );
}
