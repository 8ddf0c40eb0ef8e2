import { type Command, Option } from "commander";
import { loadChecks } from "../../app/custom-checks.js";
import type { GradingOptions } from "../../app/grader.js";
import type { Check } from "../../checks/check.js";
import { MAX_WAIT_MS } from "../../core/limits.js";
import { DEFAULT_MODEL_TIMEOUT_S } from "../../model/settings.js";
import { flag, numberFrom, setting } from "./setting.js";

export interface GradingFlags extends Omit<GradingOptions, "checks"> {
  /** A module. */
  checks?: string;
}

export function checksOption(): Option {
  return new Option("--checks <file>", "a module whose default export is a list of your own checks");
}

/** What `calibrate` takes too. It never runs an agent's files. */
export function addCheckOptions(command: Command): Command {
  const timeout = setting(
    "--judge-timeout-s <seconds>",
    `for each of its replies (default: ${DEFAULT_MODEL_TIMEOUT_S})`,
  );
  return command
    .addOption(checksOption())
    .addOption(setting("--judge-url <url>", "ask an OpenAI-compatible API to judge; its key is TOOLQUAKE_JUDGE_KEY"))
    .addOption(setting("--judge-model <name>", "the judge's model"))
    .addOption(timeout.argParser(numberFrom(0.001, MAX_WAIT_MS / 1000)));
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
): Promise<Omit<Flags, "checks"> & { checks: Check[] }> {
  return { ...flags, checks: await loadChecks(flags.checks) };
}

/** For a printed command that grades the attempt in the same way. A query may hold a key, so it is left out. */
export function gradingFlags(flags: GradingFlags): string[] {
  const { checks, judgeUrl, judgeModel, judgeTimeoutS, execImage, allowHostExec } = flags;
  return [
    ...flag("--checks", checks),
    ...(judgeUrl?.includes("?") ? ["--judge-url", `"\${TOOLQUAKE_JUDGE_URL:?}"`] : flag("--judge-url", judgeUrl)),
    ...flag("--judge-model", judgeModel),
    ...flag("--judge-timeout-s", judgeTimeoutS),
    ...flag("--exec-image", execImage),
    ...flag("--allow-host-exec", allowHostExec),
  ];
}
