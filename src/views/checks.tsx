import type { ComponentChildren, VNode } from "preact";
import type { AttemptDocument, CheckResult } from "../evidence/documents.js";
import { causeFirst } from "./figures.js";
import { Fold } from "./kept.js";
import { Badge } from "./status.js";
import { LongText } from "./value.js";

export interface ChecksProps {
  checks: CheckResult[];
  /** The address of a piece of evidence, such as `call:2`. */
  linkTo(ref: string): string;
  /** More to show under a check. */
  below?(check: CheckResult): ComponentChildren;
}

const MAX_LINKS = 8;

/** The evidence of the checks that count and did not pass. */
export function citedBy({ checks }: Pick<AttemptDocument, "checks">): Set<string> {
  return new Set(
    checks.flatMap(({ status, advisory, evidence_refs }) => (advisory || status === "PASS" ? [] : evidence_refs)),
  );
}

export function CheckList({ checks, linkTo, below }: ChecksProps): VNode {
  return (
    <ul class="checks">
      {checks.map((check) => (
        <li key={check.check_id + check.expected}>
          <Badge status={check.status} />
          <div>
            <code>{check.check_id}</code> {check.advisory && <span class="chip plain">advisory</span>}{" "}
            <LongText text={check.reason} />
            <p class="muted">
              Expected: <LongText text={check.expected} />
              {check.evidence_refs.slice(0, MAX_LINKS).map((ref) => (
                <a key={ref} href={linkTo(ref)}>
                  {ref.replace(":", " ")}
                </a>
              ))}
            </p>
            {below?.(check)}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** Those that did not pass, then the children, then the rest folded away. */
export function Checks({ checks, children, ...rest }: ChecksProps & { children?: ComponentChildren }): VNode {
  const passed = checks.filter(({ status }) => status === "PASS");
  const others = checks.filter(({ status }) => status !== "PASS").sort(causeFirst);
  return (
    <>
      {others.length > 0 && <CheckList checks={others} {...rest} />}
      {children}
      {passed.length > 0 && (
        <Fold name={`passed checks of ${rest.linkTo("")}`}>
          <summary class="muted">Checks that passed ({passed.length})</summary>
          <CheckList checks={passed} {...rest} />
        </Fold>
      )}
    </>
  );
}
