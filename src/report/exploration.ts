import { groupBy } from "../core/collections.js";
import { plural } from "../core/words.js";
import type { Remark } from "../evidence/search-report.js";
import type { Aside, Exploration, ScenarioPlan, SearchFinding } from "../search/documents.js";
import { columns } from "./columns.js";
import { type CommandFlags, findingLines, firstFew, forecastLines, planWords, reuseLines } from "./finding.js";
import { type Colors, excerpt, safe } from "./terminal.js";

const MAX_PLANS = 50;
const MAX_ASIDES = 4;
const MAX_ASIDE_CHARS = 100;
const NO_CALL = "If it should have, check that its tools are wrapped, or use the sandbox's URL.";

export function exploredNothing({ scenarios }: Exploration): boolean {
  return scenarios.every(({ control }) => control.status !== "PASS");
}

export function explorationLines(exploration: Exploration, flags: CommandFlags, colors: Colors): string[] {
  const { scenarios, findings, forecast } = exploration;
  const sections = (remarks: Remark[]): string[] =>
    remarks.flatMap(({ title, lines }) => [colors.bold(title), ...lines.map((line) => `  ${line}`), ""]);
  const remarks = sections(remarksOn(exploration, colors));
  if (exploredNothing(exploration)) return remarks.slice(0, -1);
  if (forecast) return [...remarks, ...forecastLines(exploration, "At most", colors)];

  const namesScenario = scenarios.length > 1;
  const causes = [
    ...groupBy(findings, ({ status, scenario_file }) => `${status === "inconclusive"} ${scenario_file}`).values(),
  ];
  return [
    ...causes.flatMap((alike) => [...findingLines(alike as [SearchFinding], { ...flags, namesScenario }, colors), ""]),
    ...remarks,
    ...reuseLines(exploration),
    colors.bold(summaryOf(exploration, causes.length)),
  ];
}

/** All that it has to say besides its findings. */
export function remarksOn(exploration: Exploration, colors: Colors): Remark[] {
  const { scenarios, expectations_dropped, gave_up, unsettled, not_tried, could_miss, forecast } = exploration;
  const namesScenario = scenarios.length > 1;
  const remark = (title: string, lines: string[]): Remark[] => (lines.length > 0 ? [{ title, lines }] : []);
  const words = (plan: ScenarioPlan): string =>
    `${namesScenario ? `${safe(plan.scenario)}: ` : ""}${planWords(plan).join(" + ")}`;

  const unexplored = scenarios.flatMap(({ scenario, control, made_no_call }) => {
    if (made_no_call)
      return remark(`The agent made no call in ${safe(scenario)}, so there was none to break`, [NO_CALL]);
    const what = control.status === "FAIL" ? "The agent fails the control" : "The control could not be judged";
    const title = `${what}: ${safe(scenario)} with no fault at all. ${namesScenario ? "It was not" : "Nothing was"} explored.`;
    return remark(title, control.reasons.map(safe));
  });
  if (exploredNothing(exploration)) return unexplored;
  if (forecast) {
    const title = `It would begin with ${plural(forecast.plans.length, "plan")}, and go on to pairs, other faults and repeats`;
    return [...unexplored, ...remark(title, firstFew(forecast.plans.map(words), MAX_PLANS))];
  }

  const asides = (all: Aside[]): string[] =>
    firstFew(
      all.map((aside) => `${words(aside)}  ${colors.dim(excerpt(aside.reason, MAX_ASIDE_CHARS))}`),
      MAX_ASIDES,
    );
  const left = [...groupBy(not_tried, ({ why }) => why)].flatMap(([why, some]) =>
    remark(`Not tried, since ${safe(why)}`, columns(some.map(({ count, what }) => [String(count), what]))),
  );
  const rare = could_miss.map(({ what, plans, tries, rate_under }) => [
    `under ${Math.round(100 * rate_under)}% of attempts`,
    `with ${what} (${plural(plans, "plan")}, tried at least ${tries > 1 ? `${tries} times` : "once"})`,
  ]);
  return [
    ...unexplored,
    ...remark("Gave up and said so, which is no finding", asides(gave_up)),
    ...remark("Other checks failed or were in doubt, which is no finding", asides(unsettled)),
    ...remark("Left out, since they hold only under the scenario's own faults", expectations_dropped),
    ...left,
    ...remark("A bug could have been missed if it shows in", columns(rare)),
  ];
}

function summaryOf({ findings, attempts, scenario, scenarios, seed }: Exploration, causes: number): string {
  const doubtful = findings.filter(({ status }) => status === "inconclusive").length;
  const total = causes > 0 ? `${plural(findings.length, "finding")} from ${plural(causes, "cause")}` : "No finding";
  const subject = scenarios.length > 1 ? plural(scenarios.length, "scenario") : safe(scenario);
  return `${total}${doubtful > 0 ? ` (${doubtful} inconclusive)` : ""} in ${plural(attempts, "attempt")} of ${subject}, seed ${safe(seed)}`;
}
