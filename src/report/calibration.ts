import { groupBy } from "../core/collections.js";
import { plural } from "../core/words.js";
import { AGREEMENTS, type Agreement, type Calibration } from "../statistics/calibration/measure.js";
import { columns } from "./columns.js";
import { type Colors, excerpt } from "./terminal.js";

const WORDS = { misses: "miss", false_alarms: "false alarm" };

export function calibrationLines(calibration: Calibration, colors: Colors): string[] {
  const { checks, verdict, judge, disagreements, cases, labelled_by } = calibration;
  const painted = (outcome: Agreement, text: string): string =>
    outcome === "matches" ? text : (outcome === "undecided" ? colors.yellow : colors.red)(text);
  const told = (["misses", "false_alarms"] as const).flatMap((outcome) =>
    disagreements
      .filter((reading) => reading.outcome === outcome)
      .flatMap(({ case: id, check_id, expected, found, reason }) => [
        `${painted(outcome, WORDS[outcome])}  ${colors.bold(excerpt(id, 80))}   ${check_id} is ${found}, labelled ${expected}`,
        `      ${colors.dim(excerpt(reason, 200))}`,
      ]),
  );
  const doubts = disagreements.filter(({ outcome }) => outcome === "undecided");
  const undecided = [...groupBy(doubts, (reading) => reading.case)].map(([id, own]) => [
    colors.yellow("undecided"),
    excerpt(id, 80),
    colors.dim(own.map(({ check_id }) => check_id).join(", ")),
  ]);
  const rows = [...checks, verdict ?? [], judge ?? []]
    .flat()
    .map((tally) => [
      tally.check_id,
      String(tally.cases),
      String(tally.expected_failures),
      ...AGREEMENTS.map((outcome) => (tally[outcome] > 0 ? painted(outcome, String(tally[outcome])) : colors.dim("0"))),
    ]);
  const heading = ["check", "cases", "should fail", ...AGREEMENTS.map((outcome) => outcome.replace("_", " "))];
  return [
    ...[columns(undecided), told].flatMap((lines) => (lines.length > 0 ? [...lines, ""] : [])),
    ...columns([heading.map(colors.dim), ...rows]),
    "",
    `${plural(cases, "case")}${labelled_by ? `, labelled by ${excerpt(labelled_by, 200)}` : ""}.`,
    "These figures are about the checks, and not about any agent.",
  ];
}
