import type { VNode } from "preact";
import type { Examination, Execution, JudgeDimension, Opinion } from "../evidence/examination.js";
import { duration, score } from "./figures.js";
import { Readings } from "./readings.js";
import { cut, LongText, Value } from "./value.js";

const MAX_SUGGESTIONS = 10;

export function ScoreBar({ name, value, text = score(value) }: { name: string; value: number; text?: string }): VNode {
  return (
    <div class="dimension">
      <span>{name.replaceAll("_", " ")}</span>
      <div class="bar" aria-hidden="true">
        <i class="effect" style={{ width: `${value * 100}%` }} />
      </div>
      <b style={{ whiteSpace: "nowrap" }}>{text}</b>
    </div>
  );
}

function Scores({ scores, evidence, suggestions, answers }: Opinion): VNode {
  return (
    <>
      {(Object.entries(scores) as [JudgeDimension, number][]).map(([name, value]) => (
        <div key={name} class="scored">
          <ScoreBar name={name} value={value} />
          <p class="muted">
            <LongText text={evidence[name]} />
          </p>
        </div>
      ))}
      {answers.map(({ question, answer, evidence: grounds }) => (
        <p key={question}>
          <span class={`chip ${answer === "unsure" ? "doubt" : "effect"}`}>{answer}</span> {cut(question)}{" "}
          <small>{cut(grounds)}</small>
        </p>
      ))}
      {suggestions.slice(0, MAX_SUGGESTIONS).map((text) => (
        <p key={text}>
          <span class="chip plain">suggestion</span> {cut(text)}
        </p>
      ))}
    </>
  );
}

function Output({ execution }: { execution: Execution }): VNode | null {
  if (!("stdout" in execution)) return null;
  const { entry, image, duration_ms, stdout, stderr, reused } = execution;
  return (
    <section class="examined">
      <h4>
        Ran <code>{entry}</code>{" "}
        <small>
          {image ? `in ${image}` : "on the host"} for {duration(duration_ms)}
          {reused && ", in an earlier grading"}
        </small>
      </h4>
      {stdout && <Value label="stdout" value={stdout} />}
      {stderr && <Value label="stderr" value={stderr} />}
    </section>
  );
}

export function judgeSummary({ judge, judging }: Examination): string | undefined {
  return judge ? `judge ${score(judge.overall)} ${judge.grade}` : judging && "not judged";
}

/** What the agent's files printed, who read its answer, and the judge's scores or why there are none. */
export function Examined({ execution, judge, judging, readings }: Examination): VNode {
  return (
    <>
      {execution && <Output execution={execution} />}
      <Readings readings={readings} />
      {judging && (
        <section class="examined">
          <h4>
            {judge ? `Judge: ${score(judge.overall)}, grade ${judge.grade}` : "Not judged"}{" "}
            <small>
              {judging.model}, rubric {judging.rubric_version}
              {judging.reused && ", from an earlier grading"}
            </small>
          </h4>
          {judge ? <Scores {...judge} /> : <p>{cut(judging.not_judged ?? "")}</p>}
        </section>
      )}
    </>
  );
}
