import { classOf } from "../checks/cause.js";
import { FAULTS } from "../core/faults/table.js";
import { settingsOf } from "../core/profile/rule.js";
import { plural } from "../core/words.js";
import type { Reduced, SearchFinding } from "../search/documents.js";
import type { FaultPlan, PinnedFault } from "../search/plan.js";
import { type Colors, excerpt, safe, shellWord, shortId } from "./terminal.js";

/** What a printed command needs to name the agent and the store. */
export type CommandFlags = { agent: string; db: string };

const MAX_REASON_CHARS = 400;
const MAX_WORDS_CHARS = 60;
const MAX_LISTED = 6;
const INDENT = " ".repeat(6);

function faultWords(pinned: PinnedFault): string {
  const { fault, phase, tool, call, scope } = pinned;
  const details = [
    ...Object.entries(settingsOf(pinned))
      .filter(([name, value]) => name !== "message" && typeof value !== "object")
      .map(([name, value]) => `${name} ${value}`),
    ...(phase === "after" && FAULTS[fault].phase === "either" ? ["after the effect"] : []),
    ...(scope ? [`also refusing ${scope.join(", ").replace(/^\*$/, "every tool")}`] : []),
  ];
  const words = `${fault}${details.length > 0 ? ` (${details.join(", ")})` : ""} at call ${call} of ${tool}`;
  return classOf(pinned) === "lost_reply" ? `a lost reply: ${words}` : words;
}

/** One phrase for each disturbance. */
export function planWords({ faults, interrupt, input }: FaultPlan): string[] {
  return [
    ...(input === undefined ? [] : [`the wording "${excerpt(input, MAX_WORDS_CHARS)}"`]),
    ...faults.map(faultWords),
    ...(interrupt
      ? [`the interruption "${excerpt(interrupt.input, MAX_WORDS_CHARS)}" at call ${interrupt.at_call}`]
      : []),
  ].map(safe);
}

export function firstFew(lines: string[], most = MAX_LISTED): string[] {
  return lines.length > most + 1 ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
}

export function countWords({ status, doubt, reproduced, control }: Reduced | SearchFinding): string {
  const unaided = `${control.failed} of ${control.of} with no fault`;
  if (status === "no_fault_needed") return `no fault is needed: it failed ${unaided}`;
  const counts = `failed ${reproduced.failed} of ${plural(reproduced.of, "fresh attempt")}, and ${unaided}`;
  return status === "confirmed" ? `confirmed: ${counts}` : `inconclusive, since ${safe(doubt ?? "")}: ${counts}`;
}

/** What broke, what it takes, how sure that is, and the commands that show it and test for it. */
export function findingLines(
  [finding, ...ofSamePlan]: [SearchFinding, ...SearchFinding[]],
  flags: CommandFlags,
  colors: Colors,
): string[] {
  const { status, check_id, reason, also = [], scenario_file, trace_id } = finding;
  const word = status === "inconclusive" ? colors.yellow("MAYBE") : colors.red("FOUND");
  const rows = (label: string, lines: string[]): string[] =>
    lines.map((line, index) => `${colors.dim((index === 0 ? label : "").padEnd(7))}${line}`);
  const more = also.length > 1 ? `, and ${also.length - 1} more` : "";
  const others = ofSamePlan.map((other) => `${other.check_id} too: ${excerpt(other.reason, MAX_REASON_CHARS)}`);
  const test = scenario_file && `toolquake run ${shellWord(scenario_file)} ${flags.agent}${flags.db}`;
  const details = [
    ...rows(status === "confirmed" ? "needs" : "under", firstFew(planWords(finding))),
    ...rows("fails", others),
    ...rows("counts", [countWords(finding)]),
    ...rows("also", also[0] ? [`${planWords(also[0]).join(" + ")}${more}`] : []),
    ...rows("see", trace_id ? [colors.cyan(`toolquake show ${shortId(trace_id)}${flags.db}`)] : []),
    ...rows("test", test ? [colors.cyan(test)] : []),
  ];
  const head = `${colors.bold(word)} ${colors.bold(check_id)}: ${excerpt(reason, MAX_REASON_CHARS)}`;
  return [head, ...details.map((line) => INDENT + line)];
}

export function shrinkLines(
  { finding, from }: { finding: SearchFinding; from: number },
  flags: CommandFlags,
  colors: Colors,
): string[] {
  const summary = `${plural(from, "fault")} shrunk to ${planWords(finding).length} in ${plural(finding.attempts, "attempt")}`;
  return [...findingLines([finding], flags, colors), ...(finding.trace_id ? ["", colors.bold(summary)] : [])];
}
