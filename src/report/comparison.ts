import { plural } from "../core/words.js";
import { CHANGES, type Shift } from "../statistics/comparison/change.js";
import type { Comparison, ScenarioChange, Standing, Totals } from "../statistics/comparison/compare.js";
import { COSTS } from "../statistics/comparison/compare.js";
import { duration } from "../views/figures.js";
import { passedOf, progressWords } from "../views/progress.js";
import { columns } from "./columns.js";
import { type Colors, excerpt, safe, shortId } from "./terminal.js";

const MAX_NAMED = 3;
const COST_NAMES = { tool_calls: "calls", tokens: "tokens", duration_ms: "time" };

/** `commandFor` gives the command that shows a trace of the candidate again. */
export function comparisonLines(
  comparison: Comparison,
  commandFor: (traceId: string) => string | undefined,
  colors: Colors,
): string[] {
  const { scenarios, tags, differences } = comparison;
  const costs = COSTS.filter((name) => (comparison.baseline.cost[name] ?? comparison.candidate.cost[name]) !== null);
  const heading = (...first: string[]): string[] =>
    [...first, "passed", ...costs.map((name) => COST_NAMES[name])].map(colors.dim);
  const figures = ({ baseline, candidate }: Record<"baseline" | "candidate", Standing | null>): string[] => {
    const both = (show: (side: Standing) => string): string =>
      [baseline, candidate].map((side) => (side ? show(side) : "-")).join(" → ");
    return [both(passedOf), ...costs.map((name) => both(({ cost }) => amount(name, cost[name])))];
  };
  const totals = (name: string, own: Totals): string[] => [name, ...figures(own), countsLine(own, colors)];
  const runs = (["baseline", "candidate"] as const).flatMap((side) => {
    const { run_id, agent, seed, unfinished } = comparison[side];
    return [
      [colors.dim(side), `run ${shortId(run_id)} · ${excerpt(agent, 80)} · seed ${safe(seed)}`],
      ...(unfinished ? [["", colors.yellow(`It ${progressWords(unfinished)}.`)]] : []),
    ];
  });
  const differing = differences.map(({ in: kind, detail, scenarios: names }, index) => {
    const where = names.length > MAX_NAMED ? plural(names.length, "scenario") : names.join(", ");
    return [
      colors.dim(index === 0 ? "differs" : ""),
      `${kind}: ${excerpt(detail, 160)} ${colors.dim(`(${safe(where)})`)}`,
    ];
  });
  const blocks = [
    ...scenarios.map((row) => accountOf(row, commandFor, colors)),
    columns([
      heading("", "scenario"),
      ...scenarios.map((row) => [painted(row.change, colors), excerpt(row.scenario, 60), ...figures(row)]),
    ]),
    columns([
      heading(tags.length > 0 ? "tag" : ""),
      ...tags.map((own) => totals(excerpt(own.tag, 40), own)),
      totals(colors.bold("all"), comparison),
    ]),
    columns([...runs, ...differing]),
  ];
  return blocks.flatMap((block) => (block.length > 0 ? ["", ...block] : []));
}

function accountOf(row: ScenarioChange, commandFor: (traceId: string) => string | undefined, colors: Colors): string[] {
  const { change, scenario, reason, baseline, candidate } = row;
  // Of a scenario that has no result yet, the table says all there is.
  if (change === "unchanged" || (candidate && candidate.to_come === candidate.attempts)) return [];
  const checks = (change === "fixed" ? baseline : candidate)?.failed_checks ?? [];
  const command = checks.length > 0 && change !== "fixed" && candidate?.trace_id && commandFor(candidate.trace_id);
  return [
    `${colors.bold(painted(change, colors))}  ${colors.bold(safe(scenario))}   ${reason}`,
    ...(checks.length > 0 ? [`      ${change === "fixed" ? "used to fail" : "fails"} ${checks.join(", ")}`] : []),
    ...(command ? [`      ${colors.cyan(command)}`] : []),
  ];
}

function countsLine({ counts }: Totals, colors: Colors): string {
  const met = CHANGES.filter((change) => counts[change] > 0);
  return met.map((change) => painted(change, colors, `${counts[change]} ${change}`)).join(", ");
}

function painted(change: Shift, colors: Colors, text: string = change): string {
  return { regressed: colors.red, undecided: colors.yellow, fixed: colors.green, unchanged: colors.dim }[change](text);
}

function amount(name: (typeof COSTS)[number], mean: number | null): string {
  if (mean === null) return "n/a";
  return name === "duration_ms" ? duration(mean) : String(Number(mean.toFixed(mean < 100 ? 1 : 0)));
}
