import type { ComponentChildren, VNode } from "preact";
import type { Call } from "../core/trace.js";
import { type Axis, Track } from "./axis.js";
import { CallDetails } from "./call-details.js";
import { isDisguised, isUnanswered, lostItsReply } from "./call-facts.js";
import { answererOf, deliveredWord, duration, endOf, faultName, modelNotes, reachNote } from "./figures.js";
import { useKept } from "./kept.js";
import { cut } from "./value.js";

export interface Marks {
  /** It also names the row for `useKept`. */
  anchor?: string;
  /** A check that did not pass cites it. */
  cited?: boolean;
  /** A link led here. */
  sought?: boolean;
}

export interface CallProps extends Marks {
  call: Call;
  axis?: Axis;
  /** Its trace takes more calls, so an answer may still come. */
  isOpen?: boolean;
  /** Draws the inside once it is opened, for a `call` that came without its bodies. */
  detailsOf?(call: Call): VNode;
  /** More marks. */
  children?: ComponentChildren;
}

const MAX_INLINE_CHARS = 120;

function marksOf(call: Call): [string, string][] {
  const { faults, took_effect, repeat_of, invalid, sandbox_error, warnings, mismatch } = call;
  const marks: [string, unknown][] = [
    ...faults.map((fired): [string, string] => ["doubt", `↯ ${faultName(fired)}`]),
    ["effect", took_effect && "took effect"],
    ["plain", repeat_of && `repeat of call ${repeat_of}, no new effect`],
    ["plain", lostItsReply(call) && "reply lost"],
    ["plain", reachNote(call)],
    ...modelNotes(call).map((note): [string, string] => ["plain", note]),
    ["bad", invalid && `bad call: ${invalid}`],
    ["ours", mismatch?.pointer !== undefined && "≠ another request than recorded"],
    ["ours", sandbox_error && !isUnanswered(call) && `the sandbox's own error: ${sandbox_error}`],
    ["ours", warnings.length > 0 && "warning"],
  ];
  return marks.flatMap(([tone, text]) => (text ? [[tone, String(text)]] : []));
}

/** What the agent got, and its tone. */
function outcomeOf(call: Call, isOpen?: boolean): [tone: string, words: string] {
  const { delivery } = call;
  if (isUnanswered(call)) return isOpen ? ["effect", "waiting for its answer"] : ["bad", "never answered"];
  if (isDisguised(call)) return ["bad", `${deliveredWord(call)} with an error`];
  const succeeded = delivery.kind === "reply" && delivery.status < 300;
  return [!succeeded ? "bad" : delivery.layer ? "doubt" : "good", deliveredWord(call)];
}

/** One call on the time axis. Opened, it sets what really happened beside what the agent got. */
export function CallRow({ call, axis, isOpen, anchor, cited, sought = false, detailsOf, children }: CallProps): VNode {
  const { seq, tool, at_ms, delivery, faults, idempotency_key } = call;
  const [open, setOpen] = useKept(`row ${anchor}`, sought);
  const given = call.via === "model" ? (call.result?.model?.gist ?? call.route ?? "") : call.arguments;
  const input = typeof given === "string" ? given : JSON.stringify(given);
  const [tone, outcome] = outcomeOf(call, isOpen);
  const endless = delivery.kind === "hang" || isUnanswered(call);
  return (
    <li class={`call ${answererOf(call)}${cited ? " cited" : ""}${sought ? " sought" : ""}`}>
      <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <span class="seq">{seq}</span>
          <span class="what">
            <b>{cut(tool, MAX_INLINE_CHARS)}</b>
            <span class={`chip ${tone}`}>{outcome}</span>
            {marksOf(call).map(([tone, text]) => (
              <span key={text} class={`chip ${tone}`}>
                {text}
              </span>
            ))}
            {cited && <span class="chip evidence">evidence</span>}
            {children}
            <code class="inline">{cut(input, MAX_INLINE_CHARS)}</code>
            {idempotency_key !== undefined && (
              <code class="inline">Idempotency-Key: {cut(idempotency_key, MAX_INLINE_CHARS)}</code>
            )}
          </span>
          {axis && (
            <Track
              axis={axis}
              fromMs={at_ms}
              toMs={endless ? axis.toMs : endOf(call, axis.timeScale)}
              look={`${tone === "good" && faults.length > 0 ? "doubt" : tone}${faults.length > 0 ? " struck" : ""}${endless ? " endless" : ""}`}
            />
          )}
          <span class="when">{duration(at_ms)}</span>
        </summary>
        {/* A browser opens the row that holds a link's target. */}
        <div id={anchor} />
        {detailsOf ? open && detailsOf(call) : <CallDetails call={call} />}
      </details>
    </li>
  );
}
