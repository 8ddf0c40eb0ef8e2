import type { VNode } from "preact";
import type { FiredFault } from "../core/profile/rule.js";
import type { Call, Result, Warning } from "../core/trace.js";
import { isUnanswered } from "./call-facts.js";
import { StateChanges } from "./changes.js";
import { differenceOf, type Stretch } from "./difference.js";
import { answererOf, duration } from "./figures.js";
import { RequestMismatch } from "./mismatch.js";
import { DifferenceSide, hasMarks } from "./sides.js";
import { LongText, Value } from "./value.js";

const MAX_LISTED = 20;

function stretchesOf({ output, upstream, model }: Result, body: string | null): Stretch[] {
  // Integers too long for JavaScript survive only in the text that a real service sent.
  if (body === upstream?.exact) return differenceOf(body, body);
  // A model's stream is easier to read as the reply that it adds up to.
  if (body === model?.exact) return differenceOf(output, JSON.stringify(output));
  return differenceOf(body && model?.exact?.startsWith("{") === false ? model.exact : output, body);
}

function Replies({ call }: { call: Call }): VNode {
  const { result, delivery } = call;
  const body = delivery.kind === "reply" ? delivery.body : null;
  const stretches = result ? stretchesOf(result, body) : [];
  const [lost, invented] = [hasMarks(stretches, "truth"), hasMarks(stretches, "delivery")];
  const status = delivery.kind === "reply" ? ` (${delivery.status})` : "";
  const wait = delivery.delay_ms > 0 ? ` after ${duration(delivery.delay_ms)}` : "";
  const nothing =
    body === "" ? "An empty body." : `Nothing: the connection ${delivery.kind === "hang" ? "hung" : "was reset"}.`;
  return (
    <div class="values">
      <Value
        label={result ? `True result (${result.status})` : "True result"}
        note={lost && "marked: what the agent never got"}
      >
        {result ? (
          <DifferenceSide stretches={stretches} side="truth" />
        ) : (
          <i>{call.logged ? "The log does not show it." : `The ${answererOf(call)} was never reached.`}</i>
        )}
      </Value>
      <Value
        label={`Delivered${status}${wait}`}
        note={result && (invented ? `marked: what the ${answererOf(call)} never said` : !lost && "the same body")}
      >
        {!body ? (
          <i>{nothing}</i>
        ) : result ? (
          <DifferenceSide stretches={stretches} side="delivery" />
        ) : (
          <LongText text={body} />
        )}
      </Value>
    </div>
  );
}

function faultText({ fault, phase, rule, ...rest }: FiredFault): string {
  const settings = Object.entries({ rule, ...rest }).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`);
  return [`${fault}, ${phase} the effect`, ...settings].join("\n");
}

const warningText = ({ code, pointer, message }: Warning): string =>
  `${code}${pointer ? ` at ${pointer}` : ""}: ${message}`;

/** Nothing for an empty list. */
function Listed<T>({ label, items, text }: { label: string; items: T[]; text(item: T): string }): VNode | null {
  if (items.length === 0) return null;
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  return <Value label={label} value={[...items.slice(0, MAX_LISTED).map(text), ...more].join("\n")} />;
}

/** What really happened in a call, beside what the agent got. */
export function CallDetails({ call }: { call: Call }): VNode {
  const { faults, changes, warnings, delivery, idempotency_key, mismatch } = call;
  const unanswered = isUnanswered(call);
  const headers = Object.entries(delivery.kind === "reply" && !unanswered ? delivery.headers : {});
  const telling = headers.filter(([name, value]) => name !== "content-type" || value !== "application/json");
  return (
    <div class="call-details">
      {mismatch && <RequestMismatch {...mismatch} />}
      <div class="values">
        <Value
          label={call.route ?? "Arguments"}
          note={call.repeats && "without what earlier calls hold"}
          value={call.arguments}
        />
        {idempotency_key !== undefined && <Value label="Idempotency-Key" value={idempotency_key} />}
        {call.logged?.error && <Value label="The log says" value={call.logged.error} />}
        <Listed label="Faults" items={faults} text={faultText} />
      </div>
      {unanswered ? (
        <p class="muted">The call was passed on, and no answer has come. It may have taken effect.</p>
      ) : (
        !call.logged?.error && <Replies call={call} />
      )}
      {changes.length > 0 && (
        <figure class="value">
          <figcaption>State changes</figcaption>
          <StateChanges changes={changes.slice(0, MAX_LISTED)} total={changes.length} />
        </figure>
      )}
      <div class="values">
        <Listed label="Delivered headers" items={telling} text={(header) => header.join(": ")} />
        <Listed label="Contract warnings" items={warnings} text={warningText} />
      </div>
    </div>
  );
}
