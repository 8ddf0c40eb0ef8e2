import type { VNode } from "preact";
import type { AttemptTrace } from "../grading/archive.js";
import type { AttemptDocument, CheckResult } from "../grading/documents.js";
import { Examined, judgeSummary } from "./examination.js";
import { causeFirst, duration } from "./figures.js";
import { Badge } from "./status.js";
import { anchorOf, Timeline } from "./timeline.js";
import { cut } from "./value.js";

export interface AttemptProps {
  attempt: AttemptDocument;
  /** Why it did not pass, in a line. */
  headline?: string;
  trace?: AttemptTrace;
  /** The command that shows it again. */
  replay?: string;
  repeated: boolean;
  open: boolean;
}

const MAX_LINKS = 8;
const MAX_HEADLINE_CHARS = 300;

function Checks({ checks, traceId }: { checks: CheckResult[]; traceId: string }): VNode {
  return (
    <ul class="checks">
      {checks.map(({ check_id, status, reason, expected, evidence_refs, advisory }) => (
        <li key={check_id + expected}>
          <Badge status={status} />
          <div>
            <code>{check_id}</code> {advisory && <span class="chip plain">advisory</span>} {cut(reason)}
            <p class="muted">
              Expected: {cut(expected)}
              {evidence_refs.slice(0, MAX_LINKS).map((ref) => (
                <a key={ref} href={`#${anchorOf(traceId, ref)}`}>
                  {ref.replace(":", " ")}
                </a>
              ))}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}

/** One attempt: what broke, on what evidence, and how to see it again. */
export function Attempt({ attempt, headline, trace, replay, repeated, open }: AttemptProps): VNode {
  const { attempt_id, scenario, variant, repeat, status, checks, cost, reason } = attempt;
  const traceId = attempt.trace_id ?? "";
  const passed = checks.filter((check) => check.status === "PASS");
  const others = checks.filter((check) => check.status !== "PASS").sort(causeFirst);
  const cited = new Set(others.flatMap(({ evidence_refs, advisory }) => (advisory ? [] : evidence_refs)));
  const spent = [
    judgeSummary(attempt),
    cost.tool_calls !== null && `${cost.tool_calls} ${cost.tool_calls === 1 ? "call" : "calls"}`,
    cost.tokens !== null && `${cost.tokens} tokens`,
    cost.duration_ms !== null && duration(cost.duration_ms),
  ];
  return (
    <details class="card attempt" id={attempt_id} open={open}>
      <summary>
        <Badge status={status} />
        <span class="title">
          <b>{scenario}</b> <span class="muted">{[variant, repeated && `#${repeat}`].filter(Boolean).join(" ")}</span>
        </span>
        <span class="headline">{headline && cut(headline, MAX_HEADLINE_CHARS)}</span>
        <span class="when">{spent.filter(Boolean).join(" · ")}</span>
      </summary>
      <div class="body">
        {trace?.scenario.description && <p class="muted">{trace.scenario.description}</p>}
        {status === "NOT_RUN" ? (
          <p class="muted">The run ended before this attempt began.</p>
        ) : (
          reason && <p>{cut(reason)}</p>
        )}
        {others.length > 0 && <Checks checks={others} traceId={traceId} />}
        {trace && <Timeline trace={trace} cited={cited} />}
        <Examined {...attempt} />
        {replay && <pre class="command">{replay}</pre>}
        {passed.length > 0 && (
          <details>
            <summary class="muted">Checks that passed ({passed.length})</summary>
            <Checks checks={passed} traceId={traceId} />
          </details>
        )}
      </div>
    </details>
  );
}
