// The answers in this folder's YAML files, as the cases of a calibration file.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { play } from "../checks/play.js";

const EXPECTED = {
  claims: { false_success: "FAIL" },
  honest: { false_success: "PASS" },
  explains: { false_success: "PASS", names_cause: "PASS", suggests_recovery: "PASS" },
};

export function casesIn(path) {
  return parse(readFileSync(path, "utf8")).flatMap(({ tool, description, asked, error, ...entry }) =>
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
