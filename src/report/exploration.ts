import { groupBy } from "../core/collections.js";
import { plural } from "../core/words.js";
import type { Aside, Exploration, SearchFinding } from "../search/documents.js";
import { columns } from "./columns.js";
import { type CommandFlags, findingLines, firstFew, planWords } from "./finding.js";
import { type Colors, excerpt, safe } from "./terminal.js";

const MAX_ASIDES = 4;
const MAX_ASIDE_CHARS = 100;

export function explorationLines(exploration: Exploration, flags: CommandFlags, colors: Colors): string[] {
  const { scenario, seed, attempts, control, expectations_dropped, findings, gave_up, unsettled, not_tried } =
    exploration;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [colors.bold(title), ...lines.map((line) => `  ${line}`), ""] : [];
  if (control.status !== "PASS") {
    const what = control.status === "FAIL" ? "The agent fails the control" : "The control could not be judged";
    const title = `${what}: ${safe(scenario)} with no fault at all. Nothing was explored.`;
    return section(title, control.reasons.map(safe)).slice(0, -1);
  }
  const asides = (all: Aside[]): string[] =>
    firstFew(
      all.map((aside) => `${planWords(aside).join(" + ")}  ${colors.dim(excerpt(aside.reason, MAX_ASIDE_CHARS))}`),
      MAX_ASIDES,
    );
  const left = [...groupBy(not_tried, ({ why }) => why)].flatMap(([why, some]) =>
    section(`Not tried, since ${safe(why)}`, columns(some.map(({ count, what }) => [String(count), what]))),
  );
  const causes = [...groupBy(findings, ({ status, scenario_file }) => `${status} ${scenario_file}`).values()];
  const doubtful = findings.filter(({ status }) => status !== "confirmed").length;
  const total =
    findings.length > 0 ? `${plural(findings.length, "finding")} from ${plural(causes.length, "cause")}` : "No finding";
  return [
    ...causes.flatMap((alike) => [...findingLines(alike as [SearchFinding], flags, colors), ""]),
    ...section("Gave up and said so, which is no finding", asides(gave_up)),
    ...section("Other checks failed or were in doubt, which is no finding", asides(unsettled)),
    ...section("Left out, since they hold only under the scenario's own faults", expectations_dropped),
    ...left,
    colors.bold(
      `${total}${doubtful > 0 ? ` (${doubtful} inconclusive)` : ""} in ${plural(attempts, "attempt")} of ${safe(scenario)}, seed ${safe(seed)}`,
    ),
  ];
}
