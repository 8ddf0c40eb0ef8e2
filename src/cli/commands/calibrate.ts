import type { Command } from "commander";
import { loadCalibration } from "../../config/calibration.js";
import { bundled } from "../../config/files.js";
import { questionsOf } from "../../grading/acceptance/questions.js";
import { evidenceOf, type Reading, readingsOf, summarizeReadings } from "../../grading/calibration/measure.js";
import { Judge } from "../../judge/model/judge.js";
import { promptFor } from "../../judge/model/prompt.js";
import { calibrationLines } from "../../report/calibration.js";
import { colorsFor } from "../../report/terminal.js";
import { verdictOn } from "../../runner/verdict.js";
import { addModelOptions, endpointOf, type JudgeOptions } from "../options/judge.js";
import { jsonOption, numberFrom } from "../options/setting.js";
import { EXIT, print } from "../output/print.js";

interface CalibrateOptions extends JudgeOptions {
  minOverall: number;
  json?: boolean;
}

const HARD_CASES = "docs/hard-cases.json";

export function define(command: Command): void {
  addModelOptions(command)
    .description("measure the checks and the judge against labelled attempts")
    .argument("[file]", "a calibration file (default: the bundled, model-labelled hard cases)")
    .option("--min-overall <score>", "the judge's score that counts as a pass", numberFrom(0, 1), 0.7)
    .addOption(jsonOption())
    .action(calibrate);
}

async function calibrate(file: string | undefined, options: CalibrateOptions): Promise<void> {
  const endpoint = endpointOf(options);
  const judge = endpoint && new Judge(endpoint);
  const { labelled_by = null, cases } = loadCalibration(file ?? bundled(HARD_CASES));
  const readings: Reading[] = [];
  for (const labelled of cases) {
    const evidence = evidenceOf(labelled);
    // Not through an examiner, which would run the files that a case holds.
    const questions = questionsOf(evidence);
    const examined = await judge?.ask(promptFor(evidence, questions), questions);
    readings.push(...readingsOf(labelled, verdictOn({ ...evidence, ...examined }), options.minOverall));
  }
  const calibration = { labelled_by, cases: cases.length, ...summarizeReadings(readings) };
  const { disagreements } = calibration;
  if (disagreements.some(({ outcome }) => outcome !== "undecided")) process.exitCode = EXIT.failed;
  else if (disagreements.length > 0) process.exitCode = EXIT.notJudged;
  print(options, calibration, () => calibrationLines(calibration, colorsFor(process.stdout)));
}
