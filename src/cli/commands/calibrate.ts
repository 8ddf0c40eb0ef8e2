import type { Command } from "commander";
import { graderFor } from "../../app/grader.js";
import { loadCalibration } from "../../config/calibration.js";
import { bundled } from "../../config/files.js";
import type { Verdict } from "../../evidence/documents.js";
import { calibrationLines } from "../../report/calibration.js";
import { unreadLines } from "../../report/readings.js";
import { evidenceOf, type LabelResult, labelResultsOf, summarizeLabels } from "../../statistics/calibration/measure.js";
import { addCheckOptions, type GradingFlags, settingsFrom } from "../options/grading.js";
import { jsonOption, numberFrom } from "../options/setting.js";
import { EXIT, type Io, type Printing, print } from "../output/print.js";

interface CalibrateOptions extends GradingFlags, Printing {
  minOverall: number;
}

const HARD_CASES = "docs/hard-cases.json";

export function define(command: Command, io: Io): void {
  addCheckOptions(command)
    .description("measure the checks and the judge against labelled attempts")
    .argument("[file...]", "calibration files (default: the bundled, model-labelled hard cases)")
    .option("--min-overall <score>", "the judge's score that counts as a pass", numberFrom(0, 1), 0.7)
    .addOption(jsonOption())
    .action((files, options) => calibrate(io, files.length > 0 ? files : [bundled(HARD_CASES)], options));
}

async function calibrate(io: Io, files: string[], options: CalibrateOptions): Promise<void> {
  const settings = await settingsFrom(options, io);
  const grade = await graderFor({ ...settings, noExec: true });
  const labellers = new Set<string>();
  const results: LabelResult[] = [];
  const verdicts: Verdict[] = [];
  for (const file of files) {
    const { labelled_by, cases } = loadCalibration(file, settings.checks);
    if (labelled_by) labellers.add(labelled_by);
    for (const labelled of cases) {
      const verdict = await grade(evidenceOf(labelled));
      verdicts.push(verdict);
      results.push(...labelResultsOf(labelled, verdict, options.minOverall));
    }
  }
  const labelled_by = [...labellers].join("; ") || null;
  const calibration = { labelled_by, cases: verdicts.length, ...summarizeLabels(results) };
  const { disagreements } = calibration;
  if (disagreements.some(({ outcome }) => outcome !== "undecided")) io.exitCode = EXIT.failed;
  else if (disagreements.length > 0) io.exitCode = EXIT.noVerdict;
  print(io, options, calibration, (colors) => [
    ...unreadLines(verdicts, colors),
    ...calibrationLines(calibration, colors),
  ]);
}
