import type { Command } from "commander";
import { RUN_FORMATS } from "../../app/formats.js";
import { sourcesOf } from "../../app/sources.js";
import { writeFile } from "../../app/write-file.js";
import { jsonText } from "../../core/json.js";
import type { ArchivedRun } from "../../evidence/archive.js";
import { runLines } from "../../report/run.js";
import { colorsFor, safe } from "../../report/terminal.js";
import type { Store } from "../../store/store.js";
import { dbOption, jsonOption } from "../options/setting.js";
import { EXIT, type Io } from "./print.js";

export interface ReportOptions {
  db: string;
  json?: boolean;
  junit?: string;
  html?: string;
}

export function addReportOptions(command: Command): Command {
  return command
    .option("--junit <file>", "write a JUnit report")
    .option("--html <file>", "write an HTML report")
    .addOption(dbOption())
    .addOption(jsonOption());
}

function exitCodeOf({ counts, planned }: ArchivedRun): number {
  if (counts.FAIL > 0) return EXIT.failed;
  return counts.PASS === planned ? EXIT.good : EXIT.noVerdict;
}

/** Prints a run that has just been graded, writes the reports that were asked for, and sets the exit code. */
export async function reportRun(
  io: Io,
  run: ArchivedRun,
  store: Store,
  options: ReportOptions,
  postscript: string[] = [],
): Promise<void> {
  const sources = sourcesOf(run, store);
  const people = options.json ? io.stderr : io.stdout;
  io.exitCode = exitCodeOf(run);
  // The files come first, since a reader of stdout that leaves early ends the process.
  const written = await Promise.allSettled(
    (["junit", "html"] as const).map(async (format) => {
      const path = options[format];
      if (path !== undefined) writeFile(path, await RUN_FORMATS[format](run, sources));
      return path;
    }),
  );
  const lines = await runLines(run, sources, colorsFor(people));
  people.write(["", ...lines, ...(postscript.length > 0 ? ["", ...postscript] : []), ""].join("\n"));
  if (options.json) io.stdout.write(jsonText(run));
  for (const file of written) {
    if (file.status === "rejected") throw file.reason;
    if (file.value) people.write(`Wrote ${safe(file.value)}\n`);
  }
}
