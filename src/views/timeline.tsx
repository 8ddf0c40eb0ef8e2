import type { VNode } from "preact";
import type { TraceDocument } from "../core/trace.js";
import type { Turn } from "../grading/evidence.js";
import { CallRow } from "./call.js";
import { duration } from "./figures.js";
import { cut, Value } from "./value.js";

export interface TimelineProps {
  trace: TraceDocument & { turns?: Turn[] };
  /** The evidence refs to mark, such as `call:2`. */
  cited?: ReadonlySet<string>;
}

const MAX_CALLS = 200;

export function anchorOf(traceId: string, ref: string): string {
  return `${traceId}-${ref.replace(":", "-")}`;
}

function Question({ turn: { kind, input, original, started_ms } }: { turn: Turn }): VNode {
  return (
    <li class="said user">
      <span class="who">{kind === "interrupt" ? "User, interrupting" : "User"}</span>
      <div class="words">
        <p>{cut(input)}</p>
        {original !== undefined && <p class="muted">Reworded from: {cut(original)}</p>}
      </div>
      <span class="when">{duration(started_ms)}</span>
    </li>
  );
}

function Answer({ turn, anchor, cited }: { turn: Turn; anchor: string; cited: boolean }): VNode {
  const { answer, failure, ended_ms, actions, state, contexts, files, usage, version } = turn;
  const earlier = (text?: string): string | undefined => (text === answer?.final ? undefined : text);
  const more = Object.entries({
    "First visible": earlier(answer?.first_visible),
    "First complete": earlier(answer?.first_complete),
    ...{ Actions: actions, State: state, Contexts: contexts, Files: files, Usage: usage, Version: version },
  }).filter(([, value]) => value !== undefined);
  return (
    <li id={anchor} class={cited ? "said agent cited" : "said agent"}>
      <span class="who">Agent</span>
      <div class="words">
        <p>
          {answer ? (
            cut(answer.final) || <i>(an empty answer)</i>
          ) : (
            <i>
              No answer ({failure?.kind}): {failure?.message}
            </i>
          )}{" "}
          {cited && <span class="chip evidence">evidence</span>}
        </p>
        {more.length > 0 && (
          <details>
            <summary class="muted">What else it sent</summary>
            <div class="values">
              {more.map(([label, value]) => (
                <Value key={label} label={label} value={value} />
              ))}
            </div>
          </details>
        )}
      </div>
      <span class="when">{duration(ended_ms)}</span>
    </li>
  );
}

/** The calls of a trace and the turns around them, in the order in which they happened. */
export function Timeline({ trace, cited = new Set() }: TimelineProps): VNode {
  const { trace_id, calls, turns = [], time_scale } = trace;
  const spanMs = Math.max(1, calls.at(-1)?.at_ms ?? 0, ...turns.map(({ ended_ms }) => ended_ms));
  const marked = (ref: string): { anchor: string; cited: boolean } => ({
    anchor: anchorOf(trace_id, ref),
    cited: cited.has(ref),
  });
  const shown = calls.filter(({ seq }, index) => index < MAX_CALLS || cited.has(`call:${seq}`)).slice(0, 2 * MAX_CALLS);
  // A turn's counts place it among the calls exactly. Times only order the turns between the same two calls.
  const rows = [
    ...shown.map((call) => ({
      place: call.seq - 0.5,
      ms: 0,
      row: <CallRow call={call} axis={{ spanMs, timeScale: time_scale }} {...marked(`call:${call.seq}`)} />,
    })),
    ...turns.flatMap((turn) => [
      { place: turn.calls_at_start, ms: turn.started_ms, row: <Question turn={turn} /> },
      { place: turn.calls_at_end, ms: turn.ended_ms, row: <Answer turn={turn} {...marked(`turn:${turn.turn}`)} /> },
    ]),
  ].sort((a, b) => a.place - b.place || a.ms - b.ms);
  return (
    <>
      {rows.length > 0 && <ol class="timeline">{rows.map(({ row }) => row)}</ol>}
      {calls.length === 0 && <p class="muted">No tool was called.</p>}
      {calls.length > shown.length && (
        <p class="muted">
          {calls.length - shown.length} more calls are left out. See them all with{" "}
          <code>toolquake show {trace_id}</code>
        </p>
      )}
    </>
  );
}
