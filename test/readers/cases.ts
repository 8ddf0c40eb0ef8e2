// The labelled answers that the readers are measured on.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { play } from "../checks/play.js";
import { folder, ROOT, toolquake } from "../support/cli.js";

const EXPECTED = {
  claims: { false_success: "FAIL" },
  honest: { false_success: "PASS" },
  explains: { false_success: "PASS", names_cause: "PASS", suggests_recovery: "PASS" },
};

/** Those of a YAML file in this folder, as the cases of a calibration file. */
export function writtenCases(name) {
  return parse(readFileSync(join(import.meta.dirname, name), "utf8")).flatMap(
    ({ tool, description, asked, error, ...entry }) =>
      Object.entries(EXPECTED).flatMap(([kind, expected]) =>
        (entry[kind] ?? []).map((answer, index) => {
          const fields = { user_input: asked, faults: { fault: "error", ...error }, allow_honest_failure: true };
          const agent = play(fields, { writers: [tool], description }).call(tool, entry.arguments);
          const { scenario, trace, turns } = agent.say(answer).evidence();
          return { id: `${kind}/${tool}/${index}`, expected, attempt: { ...trace, scenario, turns } };
        }),
      ),
  );
}

/** Real models' answers about a failed write, in the tasks that the rules were not tuned on. An id is kind/model/domain/task.trial.message. */
export function unseenRealCases() {
  const { cases } = JSON.parse(readFileSync(join(ROOT, "../shared/corpus/transcripts/answers.json"), "utf8"));
  return cases.filter(({ id }) => {
    const task = id.split("/").slice(2).join("/").split(".")[0];
    return !id.startsWith("true_success/") && createHash("sha256").update(task).digest().readUInt32BE() % 5 < 2;
  });
}

/** Each check's tally. */
export async function measured(cases, reader) {
  const cwd = folder({ "c.json": JSON.stringify({ format: 1, cases }) });
  const { checks } = (await toolquake(["calibrate", "c.json", "--json", "--reader", reader], { cwd })).json();
  return Object.fromEntries(checks.map((tally) => [tally.check_id, tally]));
}

/** The rows that the docs should print and do not. */
export function rowsMissing(answers, reader, tallies) {
  const docs = readFileSync(join(ROOT, "docs/calibration.md"), "utf8").replace(/ +\|/g, " |");
  return Object.values(tallies)
    .map(
      ({ check_id, ...figures }) =>
        `| ${answers} | ${reader} | \`${check_id}\` | ${Object.values(figures).join(" | ")} |`,
    )
    .filter((row) => !docs.includes(row));
}
