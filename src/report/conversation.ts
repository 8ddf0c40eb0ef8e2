import type { AttemptTrace } from "../evidence/archive.js";
import { columns } from "./columns.js";
import { attemptName } from "./failure.js";
import { type Colors, excerpt, safe, shortId } from "./terminal.js";

const MAX_SAID_CHARS = 400;

/** What the user and the agent said in an attempt, placed among its calls. */
export function conversationLines({ attempt, scenario, turns }: AttemptTrace, colors: Colors): string[] {
  const after = (calls: number): string => colors.dim(calls > 0 ? `after call ${Number(calls)}` : "");
  const rows = turns.flatMap(({ kind, input, confirms, answer, failure, calls_at_start, calls_at_end }) => [
    [
      `  ${kind === "interrupt" ? "user, interrupting" : "user"}`,
      after(calls_at_start),
      excerpt(input, MAX_SAID_CHARS) + (confirms ? colors.dim(safe(` (confirms ${confirms.join(", ")})`)) : ""),
    ],
    [
      "  agent",
      after(calls_at_end),
      answer
        ? excerpt(answer.final, MAX_SAID_CHARS)
        : colors.red(safe(`no answer (${failure?.kind}: ${failure?.message})`)),
    ],
  ]);
  const name = attemptName({ scenario: scenario.test_id, variant: attempt.variant });
  return ["", colors.bold(safe(`${name}, in run ${shortId(attempt.run_id)}`)), ...columns(rows)];
}
