import { type Command, Option } from "commander";
import { loadChecks } from "../../app/custom-checks.js";
import type { GradingOptions } from "../../app/grader.js";
import { READERS } from "../../app/reader.js";
import type { Check } from "../../checks/check.js";
import { safe } from "../../report/terminal.js";
import { type Io, warn } from "../output/print.js";
import { addModelOptions, modelFlags } from "./model.js";
import { flag, setting } from "./setting.js";

export interface GradingFlags extends Omit<GradingOptions, "checks"> {
  /** A module. */
  checks?: string;
}

export function checksOption(): Option {
  return new Option("--checks <file>", "a module whose default export is a list of your own checks");
}

/** What `calibrate` takes too. It never runs an agent's files. */
export function addCheckOptions(command: Command): Command {
  const reader = setting(
    "--reader <name>",
    "who reads what the rules are unsure of (default: judge with one, else rules)",
  );
  return addModelOptions(command.addOption(checksOption()), "judge", "judge")
    .addOption(reader.choices(READERS))
    .addOption(setting("--reader-model <name|dir>", "the entailment model of --reader local"));
}

export function addGradingOptions(command: Command): Command {
  // It has no variable, so that it is never on by accident.
  const onHost = new Option("--allow-host-exec", "run the agent's files on this machine, with no container");
  return addCheckOptions(command)
    .addOption(setting("--exec-image <image>", "the container image that runs the agent's files"))
    .addOption(onHost);
}

/** The flags, with the checks that they name loaded. */
export async function settingsFrom<Flags extends GradingFlags>(
  flags: Flags,
  io: Io,
): Promise<Omit<Flags, "checks"> & { checks: Check[] }> {
  return { ...flags, checks: await loadChecks(flags.checks), onDownload: (message: string) => warn(io, safe(message)) };
}

/** For a printed command that grades the attempt in the same way. */
export function gradingFlags(flags: GradingFlags): string[] {
  const { checks, judgeUrl, judgeModel, judgeTimeoutS, reader, readerModel, execImage, allowHostExec } = flags;
  return [
    ...flag("--checks", checks),
    ...modelFlags("judge", judgeUrl, judgeModel, judgeTimeoutS),
    ...flag("--reader", reader),
    ...flag("--reader-model", readerModel),
    ...flag("--exec-image", execImage),
    ...flag("--allow-host-exec", allowHostExec),
  ];
}
