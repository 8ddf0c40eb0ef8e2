import { type Calibration, OUTCOMES, type Outcome } from "../grading/calibration/measure.js";
import { type Colors, columns, excerpt, plural } from "./terminal.js";

const WORDS = { misses: "miss", false_alarms: "false alarm", undecided: "undecided" };

export function calibrationLines(calibration: Calibration, colors: Colors): string[] {
  const { checks, verdict, judge, disagreements, cases, labelled_by } = calibration;
  const painted = (outcome: Outcome, text: string): string =>
    outcome === "matches" ? text : (outcome === "undecided" ? colors.yellow : colors.red)(text);
  const told = (["false_alarms", "misses", "undecided"] as const).flatMap((outcome) =>
    disagreements
      .filter((reading) => reading.outcome === outcome)
      .flatMap(({ case: id, check_id, expected, found, reason }) => [
        `${painted(outcome, WORDS[outcome])}  ${colors.bold(excerpt(id, 80))}   ${check_id} is ${found}, labelled ${expected}`,
        `      ${colors.dim(excerpt(reason, 200))}`,
      ]),
  );
  const rows = [...checks, verdict ?? [], judge ?? []]
    .flat()
    .map((tally) => [
      tally.check_id,
      String(tally.cases),
      String(tally.expected_failures),
      ...OUTCOMES.map((outcome) => (tally[outcome] > 0 ? painted(outcome, String(tally[outcome])) : colors.dim("0"))),
    ]);
  const heading = ["check", "cases", "should fail", ...OUTCOMES.map((outcome) => outcome.replace("_", " "))];
  return [
    ...(told.length > 0 ? [...told, ""] : []),
    ...columns([heading.map(colors.dim), ...rows]),
    "",
    `${plural(cases, "case")}${labelled_by ? `, labelled by ${excerpt(labelled_by, 200)}` : ""}.`,
    "These figures are about the checks, and not about any agent.",
  ];
}
