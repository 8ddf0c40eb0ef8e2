import type { Command } from "commander";
import { checkFiles } from "../../config/check.js";
import { withWarnings } from "../../config/warnings.js";
import { plural } from "../../core/words.js";
import { safe } from "../../report/terminal.js";
import { checksOption, settingsFrom } from "../options/grading.js";
import { jsonOption, repeated } from "../options/setting.js";
import { EXIT, type Io, type Printing, print, warn, warnOfFile } from "../output/print.js";

type CheckFlags = Printing & { contracts?: string[]; profile?: string[]; checks?: string };

export function define(command: Command, io: Io): void {
  command
    .description("validate contracts, profiles and scenarios")
    .argument("[path...]", "files or folders (default: ./contracts, ./fault-profiles and ./scenarios)")
    .option("--contracts <path>", "the tools that profiles and scenarios are held against; repeatable", repeated)
    .option("--profile <name|file>", "a profile that a run would add, held against those tools; repeatable", repeated)
    .addOption(checksOption())
    .addOption(jsonOption())
    .action((paths, options) => check(io, paths, options));
}

async function check(io: Io, paths: string[], options: CheckFlags): Promise<void> {
  const settings = await settingsFrom(options, io);
  const warnings: string[] = [];
  const report = await withWarnings(
    (line) => warnings.push(line),
    () => checkFiles(paths, settings),
  );
  const { errors, contracts, profiles, scenarios, states, traces } = report;
  for (const warning of warnings) warnOfFile(io, warning);
  for (const error of errors) warn(io, safe(error));
  if (errors.length > 0) io.exitCode = EXIT.badUsage;
  if (errors.length > 0 && !options.json) return;
  const counts = Object.entries({
    contract: contracts,
    profile: profiles,
    scenario: scenarios,
    "state file": states,
    trace: traces,
  });
  const found = counts.filter(([, count]) => count > 0).map(([noun, count]) => plural(count, noun));
  const summary = found.length > 0 ? `OK  ${found.join(", ")}` : "Nothing to check";
  const doubts = warnings.length > 0 ? ` (${plural(warnings.length, "warning")})` : "";
  print(io, options, { ok: errors.length === 0, ...report, warnings }, () => [summary + doubts]);
}
