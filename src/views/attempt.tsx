import type { ComponentChildren, VNode } from "preact";
import type { AttemptTrace } from "../evidence/archive.js";
import type { AttemptDocument } from "../evidence/documents.js";
import { Checks, citedBy } from "./checks.js";
import { Examined, judgeSummary } from "./examination.js";
import { counted, duration } from "./figures.js";
import { Fold } from "./kept.js";
import { shownStatus } from "./progress.js";
import { reasonsOf } from "./reasons.js";
import { Badge } from "./status.js";
import { anchorOf, Timeline } from "./timeline.js";
import { cut, LongText } from "./value.js";

export interface AttemptProps {
  attempt: AttemptDocument;
  trace?: AttemptTrace;
  /** The command that shows it again. */
  replay?: string;
  repeated: boolean;
  open: boolean;
  /** The address of a piece of evidence. By default it is on the same page. */
  linkTo?(ref: string): string;
  children?: ComponentChildren;
}

const MAX_HEADLINE_CHARS = 300;
const OPEN_AT_FIRST = 3;

export function opensAtFirst(attempts: AttemptDocument[], index: number): boolean {
  return attempts.length === 1 || (index < OPEN_AT_FIRST && attempts[index]?.status === "FAIL");
}

/** One attempt: what broke, on what evidence, and how to see it again. */
export function Attempt({ attempt, trace, replay, repeated, open, linkTo, children }: AttemptProps): VNode {
  const { attempt_id, scenario, variant, repeat, checks, cost, reason } = attempt;
  const [headline] = reasonsOf(attempt);
  const here = (ref: string): string => `#${anchorOf(attempt.trace_id ?? "", ref)}`;
  const spent = [
    judgeSummary(attempt),
    cost.tool_calls !== null && counted(cost.tool_calls, "call"),
    cost.tokens !== null && `${cost.tokens} tokens`,
    cost.duration_ms !== null && duration(cost.duration_ms),
  ];
  return (
    <Fold class="card attempt" name={attempt_id} open={open}>
      <summary>
        <Badge status={shownStatus(attempt)} />
        <span class="title">
          <b>{scenario}</b> <span class="muted">{[variant, repeated && `#${repeat}`].filter(Boolean).join(" ")}</span>
        </span>
        <span class="headline">{headline && cut(headline, MAX_HEADLINE_CHARS)}</span>
        <span class="when">{spent.filter(Boolean).join(" · ")}</span>
      </summary>
      {/* A browser opens the fold that holds the target of a link. */}
      <div class="body" id={attempt_id}>
        {trace?.scenario.description && <p class="muted">{trace.scenario.description}</p>}
        {shownStatus(attempt) === "NOT_RUN" ? (
          <p class="muted">The run ended before this attempt began.</p>
        ) : (
          reason && (
            <p>
              <LongText text={reason} />
            </p>
          )
        )}
        <Checks checks={checks} linkTo={linkTo ?? here}>
          {trace && <Timeline trace={trace} cited={citedBy(attempt)} />}
          <Examined {...attempt} />
          {replay && <pre class="command">{replay}</pre>}
        </Checks>
        {children}
      </div>
    </Fold>
  );
}
