import type { Call } from "../core/trace.js";
import type { AttemptTrace } from "../evidence/archive.js";
import type { AttemptDocument, CheckResult } from "../evidence/documents.js";
import { cameLate } from "../evidence/facts/conversation.js";
import type { ShownStatus } from "../views/progress.js";
import { decidingChecks, reasonsOf } from "../views/reasons.js";
import { storyOf } from "./call.js";
import { columns } from "./columns.js";
import { type Colors, excerpt, safe } from "./terminal.js";

/** What a report needs besides the run's document. Traces are read one at a time, so a large run need not fit in memory. */
export interface Sources {
  traceOf(attempt: AttemptDocument): Promise<AttemptTrace | undefined>;
  /** The command that shows the attempt again. */
  replayOf(attempt: AttemptDocument): string | undefined;
}

const MAX_EVIDENCE_CALLS = 6;
const MAX_REASON_CHARS = 400;
const MAX_ANSWER_CHARS = 160;
const INDENT = " ".repeat(6);

export function statusWord(status: ShownStatus, colors: Colors, text: string = status): string {
  const { green, red, cyan, dim, yellow } = colors;
  return ({ PASS: green, FAIL: red, RUNNING: cyan, WAITING: dim, NOT_RUN: dim }[status as string] ?? yellow)(text);
}

export function attemptName({ scenario, variant }: Pick<AttemptDocument, "scenario" | "variant">): string {
  return variant ? `${scenario} (${variant})` : scenario;
}

/** What broke, on what evidence, and how to see it again. For a pass: how the agent got through. */
export async function attemptLines(attempt: AttemptDocument, sources: Sources, colors: Colors): Promise<string[]> {
  const [first = "", ...others] = reasonsOf(attempt).map((reason) => excerpt(reason, MAX_REASON_CHARS));
  const trace = attempt.checks.length > 0 ? await sources.traceOf(attempt) : undefined;
  const passed = attempt.status === "PASS";
  const replay = trace && !passed && sources.replayOf(attempt);
  const details = [
    ...(trace ? evidenceLines(passed ? attempt.checks : decidingChecks(attempt), trace, colors) : []),
    ...others.map((reason) => `${colors.dim("also")} ${reason}`),
    ...(replay ? [colors.cyan(replay)] : []),
  ];
  const head = `${colors.bold(statusWord(attempt.status, colors))}  ${colors.bold(safe(attemptName(attempt)))}   ${first}`;
  return [head.trimEnd(), ...details.map((line) => INDENT + line)];
}

/** The calls that the checks cite; for a pass, or where they cite none, those that met a fault. Then the answer, if that is cited. */
function evidenceLines(checks: CheckResult[], { calls, turns }: AttemptTrace, colors: Colors): string[] {
  const refs = new Set(checks.flatMap(({ evidence_refs }) => evidence_refs));
  const cited = calls.filter(({ seq }) => refs.has(`call:${seq}`));
  const telling = ({ faults, repeat_of }: Call): boolean => faults.length > 0 || repeat_of !== undefined;
  const passed = checks.every(({ status }) => status === "PASS");
  const shown = cited.length > 0 && !passed ? cited : calls.filter(telling);
  const rows = shown.slice(0, MAX_EVIDENCE_CALLS).map((call, index) => {
    const again = shown.slice(0, index).some(({ tool, took_effect }) => took_effect && tool === call.tool);
    return [
      String(call.seq),
      `${excerpt(call.tool, 48)} `,
      (cameLate(call, turns) ? "after the answer: " : "") + told(call, again, colors),
    ];
  });
  const answer = turns.findLast(({ turn, answer }) => answer && refs.has(`turn:${turn}`))?.answer?.final;
  return [
    ...columns(rows),
    ...(shown.length > rows.length ? [colors.dim(`and ${shown.length - rows.length} more`)] : []),
    ...(answer ? [`${colors.dim("the agent said")} "${excerpt(answer, MAX_ANSWER_CHARS)}"`] : []),
  ];
}

function told(call: Call, again: boolean, colors: Colors): string {
  const { delivery, result } = call;
  const status = delivery.kind === "reply" && delivery.status !== result?.status ? `got ${delivery.status}; ` : "";
  const story = status + (storyOf(call, colors) || "answered as usual");
  return again ? story.replace(/took effect/, "took effect again") : story;
}
