import type { VNode } from "preact";
import type { Turn } from "../evidence/evidence.js";
import { type Axis, Track } from "./axis.js";
import type { Marks } from "./call.js";
import { duration } from "./figures.js";
import { Fold } from "./kept.js";
import { cut, LongText, Value } from "./value.js";

interface TurnProps {
  turn: Turn;
  axis: Axis;
}

export function Question({ turn: { kind, input, original, confirms, started_ms }, axis }: TurnProps): VNode {
  return (
    <li class="said user">
      <span class="who">User</span>
      <div class="words">
        <p>
          <LongText text={input} /> {kind === "interrupt" && <span class="chip doubt">↯ interrupting</span>}
          {confirms && <span class="chip">confirms {confirms.join(", ")}</span>}
        </p>
        {original !== undefined && <p class="muted">Reworded from: {cut(original)}</p>}
      </div>
      <Track axis={axis} fromMs={started_ms} look="effect turn" />
      <span class="when">{duration(started_ms)}</span>
    </li>
  );
}

export function Answer({ turn, axis, anchor, cited, sought }: TurnProps & Marks): VNode {
  const { answer, failure, ended_ms, actions, state, contexts, files, usage, version } = turn;
  const earlier = (text?: string): string | undefined => (text === answer?.final ? undefined : text);
  const more = Object.entries({
    "First visible": earlier(answer?.first_visible),
    "First complete": earlier(answer?.first_complete),
    ...{ Actions: actions, State: state, Contexts: contexts, Files: files, Usage: usage, Version: version },
  }).filter(([, value]) => value !== undefined);
  return (
    <li id={anchor} class={`said agent${cited ? " cited" : ""}${sought ? " sought" : ""}`}>
      <span class="who">Agent</span>
      <div class="words">
        <p>
          {answer ? (
            answer.final ? (
              <LongText text={answer.final} />
            ) : (
              <i>(an empty answer)</i>
            )
          ) : (
            <i>
              No answer ({failure?.kind}): {failure?.message}
            </i>
          )}{" "}
          {turn.feedback?.map((label) => (
            <span key={label} class="chip doubt" title="A hint in the user's next message, and no verdict">
              {label}
            </span>
          ))}
          {cited && <span class="chip evidence">evidence</span>}
        </p>
        {more.length > 0 && (
          <Fold name={`sent with ${anchor}`}>
            <summary class="muted">What else it sent</summary>
            <div class="values">
              {more.map(([label, value]) => (
                <Value key={label} label={label} value={value} />
              ))}
            </div>
          </Fold>
        )}
      </div>
      <Track axis={axis} fromMs={ended_ms} look="effect turn" />
      <span class="when">{duration(ended_ms)}</span>
    </li>
  );
}
