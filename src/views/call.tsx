import type { VNode } from "preact";
import type { Call } from "../core/trace.js";
import { duration } from "./figures.js";
import { cut, Value } from "./value.js";

export interface CallProps {
  call: Call;
  /** What the time axis spans, and what the planned waits were multiplied by. */
  axis: { spanMs: number; timeScale: number };
  anchor: string;
  /** A check that did not pass cites it. */
  cited: boolean;
}

const MAX_INLINE_CHARS = 120;

function marksOf({
  faults,
  took_effect,
  repeat_of,
  result,
  delivery,
  invalid,
  sandbox_error,
  warnings,
}: Call): [string, string][] {
  const marks: [string, unknown][] = [
    ...faults.map(({ fault, ongoing, no_effect }): [string, string] => [
      "doubt",
      `↯ ${fault}${ongoing ? ", ongoing" : no_effect ? ", no effect" : ""}`,
    ]),
    ["effect", took_effect && "took effect"],
    ["plain", repeat_of && `repeat of call ${repeat_of}, no new effect`],
    ["plain", result && delivery.layer && "reply lost"],
    ["plain", !result && !invalid && !sandbox_error && "never reached the tool"],
    ["bad", invalid && `bad call: ${invalid}`],
    ["ours", sandbox_error && `the sandbox's own error: ${sandbox_error}`],
    ["ours", warnings.length > 0 && "warning"],
  ];
  return marks.flatMap(([tone, text]) => (text ? [[tone, String(text)]] : []));
}

/** One call on the time axis. Opened, it sets what really happened beside what the agent got. */
export function CallRow({ call, axis, anchor, cited }: CallProps): VNode {
  const { seq, tool, at_ms, delivery, result, changes, warnings } = call;
  const good = delivery.kind === "reply" && delivery.status < 300;
  const share = (ms: number): string => `${Math.min(100, (ms / axis.spanMs) * 100).toFixed(1)}%`;
  const waitedMs = (delivery.delay_ms + (delivery.drip_ms ?? 0)) * axis.timeScale;
  const input = JSON.stringify(call.arguments);
  return (
    <li id={anchor} class={cited ? "call cited" : "call"}>
      <details>
        <summary>
          <span class="seq">{seq}</span>
          <span class="what">
            <b>{cut(tool, MAX_INLINE_CHARS)}</b>
            <span class={`chip ${good ? "good" : "bad"}`}>
              {delivery.kind === "reply" ? delivery.status : delivery.kind}
            </span>
            {marksOf(call).map(([tone, text]) => (
              <span key={text} class={`chip ${tone}`}>
                {text}
              </span>
            ))}
            {cited && <span class="chip evidence">evidence</span>}
            <code class="inline">{cut(input, MAX_INLINE_CHARS)}</code>
          </span>
          <span class="track" aria-hidden="true">
            <i
              class={good ? "good" : "bad"}
              style={{ left: share(at_ms), width: share(Math.min(waitedMs, axis.spanMs - at_ms)) }}
            />
          </span>
          <span class="when">{duration(at_ms)}</span>
        </summary>
        <div class="values">
          <Value label="Arguments" value={call.arguments} />
          <Value
            label={result ? `True result (${result.status})` : "True result"}
            value={result ? result.output : "The tool was never reached."}
          />
          <Value
            label={`Delivered${delivery.delay_ms > 0 ? ` after ${duration(delivery.delay_ms)}` : ""}`}
            value={
              delivery.kind === "reply"
                ? delivery.body || "(an empty body)"
                : `Nothing: the connection ${delivery.kind === "hang" ? "hung" : "was reset"}.`
            }
          />
          {changes.length > 0 && (
            <Value label="State changes" value={changes.map((change) => JSON.stringify(change)).join("\n")} />
          )}
          {warnings.length > 0 && <Value label="Warnings" value={warnings} />}
        </div>
      </details>
    </li>
  );
}
