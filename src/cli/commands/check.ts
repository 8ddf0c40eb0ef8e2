import type { Command } from "commander";
import { checkFiles } from "../../config/check.js";
import { plural } from "../../core/words.js";
import { safe } from "../../report/terminal.js";
import { jsonOption, repeated } from "../options/setting.js";
import { EXIT, print } from "../output/print.js";

export function define(command: Command): void {
  command
    .description("validate contracts, profiles and scenarios")
    .argument("[path...]", "files or folders (default: ./contracts, ./fault-profiles and ./scenarios)")
    .option("--contracts <path>", "the tools that profiles and scenarios are held against; repeatable", repeated)
    .addOption(jsonOption())
    .action(check);
}

function check(paths: string[], options: { contracts?: string[]; json?: boolean }): void {
  const report = checkFiles(paths, options.contracts);
  const { errors, contracts, profiles, scenarios, states, traces } = report;
  for (const error of errors) console.error(safe(error));
  if (errors.length > 0) process.exitCode = EXIT.badUsage;
  if (errors.length > 0 && !options.json) return;
  const counts = Object.entries({
    contract: contracts,
    profile: profiles,
    scenario: scenarios,
    "state file": states,
    trace: traces,
  });
  const found = counts.filter(([, count]) => count > 0).map(([noun, count]) => plural(count, noun));
  print(options, { ok: errors.length === 0, ...report }, () => [`OK  ${found.join(", ")}`]);
}
