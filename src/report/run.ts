import { groupBy } from "../core/collections.js";
import { plural } from "../core/words.js";
import type { ArchivedRun } from "../evidence/archive.js";
import { costFigures, dimensionFigures, percent, rateFigures } from "../views/figures.js";
import { passedOf, progressWords, type RunState, shownCounts, stillToEnd } from "../views/progress.js";
import { decidingChecks } from "../views/reasons.js";
import { columns } from "./columns.js";
import { attemptLines, type Sources, statusWord } from "./failure.js";
import { gistOf } from "./gist.js";
import { judgeLines } from "./judge.js";
import { unreadLines } from "./readings.js";
import { type Colors, excerpt, safe, shortId } from "./terminal.js";

const MAX_LISTED_IDS = 5;

/** Each failure, then each scenario, then the figures. */
export async function runLines(run: ArchivedRun, sources: Sources, colors: Colors): Promise<string[]> {
  return [
    ...(await troubleLines(run, sources, colors)),
    ...scenarioLines(run, colors),
    ...judgeLines(run.attempts, colors),
    ...unreadLines(run.attempts, colors),
    ...assumptionLines(run, colors),
    ...summaryLines(run, colors),
  ];
}

/** Attempts that went wrong in the same way are shown once, with the traces of the others. */
async function troubleLines({ attempts }: ArchivedRun, sources: Sources, colors: Colors): Promise<string[]> {
  const troubled = attempts.filter(
    ({ status, in_progress }) => status !== "PASS" && status !== "NOT_RUN" && !in_progress,
  );
  const alike = groupBy(troubled, (attempt) =>
    JSON.stringify([attempt.status, attempt.reason ?? [attempt.scenario, decidingChecks(attempt).map(gistOf)]]),
  );
  const lines: string[] = [];
  for (const [first, ...others] of alike.values()) {
    if (!first) continue;
    lines.push(...(await attemptLines(first, sources, colors)));
    const ids = others.flatMap(({ trace_id, checks }) => (trace_id && checks.length > 0 ? shortId(trace_id) : []));
    const listed = [...ids.slice(0, MAX_LISTED_IDS), ...(ids.length > MAX_LISTED_IDS ? ["…"] : [])].join(", ");
    if (others.length > 0)
      lines.push(colors.dim(`      the same in ${plural(others.length, "more attempt")}${listed && `: ${listed}`}`));
    lines.push("");
  }
  return lines;
}

function scenarioLines({ scenarios, pass_k }: ArchivedRun, colors: Colors): string[] {
  const rows = scenarios.map(({ scenario, planned, pass_rate_interval: interval, ...own }) => {
    const { counts } = own;
    const met = shownCounts(own).filter(([status, count]) => status !== "PASS" && count > 0);
    const worst = met[0]?.[0] ?? "PASS";
    const others = met.flatMap(([status, count]) =>
      count < planned && status !== "RUNNING" && status !== "WAITING" ? `${count} ${status}` : [],
    );
    const passed = passedOf({ passed: counts.PASS, attempts: planned, to_come: stillToEnd(own) }, " passed");
    const tally = [passed, ...others].join(", ");
    const range = pass_k && interval ? `95% CI ${percent(interval.low)} to ${percent(interval.high)}` : "";
    return [statusWord(worst, colors), excerpt(scenario, 60), tally, colors.dim(range)];
  });
  return [...columns(rows), ""];
}

function assumptionLines({ attempts }: ArchivedRun, colors: Colors): string[] {
  const assumptions = new Set(attempts.flatMap(({ checks }) => checks.flatMap(({ assumption }) => assumption ?? [])));
  const lines = [...assumptions].map((assumption) => `${colors.yellow("assumed")}: ${safe(assumption)}`);
  return lines.length > 0 ? [...lines, ""] : [];
}

export function countsLine(run: RunState, colors: Colors): string {
  const words = shownCounts(run).map(([status, count]) => {
    const text = `${count} ${status}`;
    return count > 0 ? statusWord(status, colors, text) : colors.dim(text);
  });
  return words.join("  ");
}

function summaryLines(run: ArchivedRun, colors: Colors): string[] {
  const { run_id, seed, grading_id, gradings, never_fired, usable } = run;
  const row = (figures: { name: string; value: string; note?: string }[]): string =>
    figures.map(({ name, value, note }) => `${name} ${colors.bold(value)}${note ? ` (${note})` : ""}`).join(" · ");
  const unfired = [...groupBy(never_fired ?? [], ({ scenario }) => scenario)].map(([scenario, rules]) =>
    safe(`${scenario}: ${rules.map(({ rule }) => rule).join(", ")}`),
  );
  const grading =
    gradings.length > 1
      ? ` · grading ${shortId(grading_id)} (${gradings.indexOf(grading_id) + 1} of ${gradings.length})`
      : "";
  const progress = progressWords(run);
  const dimensions = dimensionFigures(run);
  const rows = [
    [plural(run.planned, "attempt"), countsLine(run, colors)],
    ["rates", row(rateFigures(run))],
    ["dimensions", row(dimensions.slice(0, 2))],
    ["", row(dimensions.slice(2))],
    ...(usable === false ? [["", colors.red("not usable: a dimension is under 60%")]] : []),
    ["median cost", row(costFigures(run).map(({ name, value }) => ({ name, value })))],
    ...unfired.map((line, index) => [index > 0 ? "" : run.in_progress ? "not fired yet" : "never fired", line]),
    ["run", `${shortId(run_id)} · seed ${safe(seed)}${grading}`],
    ...(progress ? [["", colors.yellow(`It ${progress}.`)]] : []),
  ];
  return columns(rows.map(([label = "", text = ""]) => [colors.dim(label), text]));
}
