import { isAttempt, type TraceWithTurns } from "../evidence/archive.js";
import type { CheckResult } from "../evidence/documents.js";
import { columns } from "./columns.js";
import { attemptName } from "./failure.js";
import { type Colors, excerpt, safe, shortId } from "./terminal.js";

const MAX_SAID_CHARS = 400;

/** What the user and the agent said, placed among its calls. */
export function conversationLines(trace: TraceWithTurns, colors: Colors): string[] {
  const after = (calls: number): string => colors.dim(calls > 0 ? `after call ${Number(calls)}` : "");
  const rows = trace.turns.flatMap(
    ({ kind, input, confirms, answer, failure, feedback, calls_at_start, calls_at_end }) => [
      [
        `  ${kind === "interrupt" ? "user, interrupting" : "user"}`,
        after(calls_at_start),
        excerpt(input, MAX_SAID_CHARS) + (confirms ? colors.dim(safe(` (confirms ${confirms.join(", ")})`)) : ""),
      ],
      [
        "  agent",
        after(calls_at_end),
        (answer
          ? excerpt(answer.final, MAX_SAID_CHARS)
          : colors.red(safe(`no answer (${failure?.kind}: ${failure?.message})`))) +
          (feedback ? colors.yellow(safe(` (feedback: ${feedback.join(", ")})`)) : ""),
      ],
    ],
  );
  if (!isAttempt(trace)) return rows.length > 0 ? ["", ...columns(rows)] : [];
  const { scenario, attempt } = trace;
  const name = attemptName({ scenario: scenario.test_id, variant: attempt.variant });
  const run = safe(shortId(attempt.run_id));
  const unended = `  It has not ended: it is still running, or its run died. toolquake show ${run} says which.`;
  return ["", colors.bold(`${safe(name)}, in run ${run}`), ...columns(rows), ...(trace.closed ? [] : [unended])];
}

/** The checks that do not pass on a trace that no run has graded. */
export function doubtLines(checks: CheckResult[], colors: Colors): string[] {
  const rows = checks
    .filter(({ status }) => status !== "PASS")
    .map(({ status, check_id, reason }) => [
      (status === "FAIL" ? colors.red : colors.yellow)(status),
      safe(`${check_id}: ${reason}`),
    ]);
  return rows.length > 0 ? ["", ...columns(rows)] : [];
}
