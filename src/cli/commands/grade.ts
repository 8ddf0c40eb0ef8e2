import type { Command } from "commander";
import { graderFor } from "../../app/grader.js";
import { usualToolset } from "../../app/local-code.js";
import { findRun, withStore } from "../../app/lookup.js";
import { dbFlag } from "../../app/sources.js";
import { loadScenarios } from "../../config/scenarios.js";
import { UserError } from "../../core/errors.js";
import { plural } from "../../core/words.js";
import { shortId } from "../../report/terminal.js";
import { contractsOf } from "../../runner/opening.js";
import { regrade } from "../../runner/regrade.js";
import { addGradingOptions, type GradingFlags, settingsFrom } from "../options/grading.js";
import { repeated } from "../options/setting.js";
import { type Io, warn } from "../output/print.js";
import { addReportOptions, type ReportOptions, reportRun } from "../output/reports.js";

interface GradeOptions extends ReportOptions, GradingFlags {
  scenarios?: string[];
}

export function define(command: Command, io: Io): void {
  command
    .description("grade a stored run again, without the agent")
    .argument("<run>", "an id, or the start of one")
    .option("--scenarios <path>", "take the expectations from these files; repeatable", repeated);
  addReportOptions(addGradingOptions(command)).action((id, options) => grade(io, id, options));
}

async function grade(io: Io, id: string, options: GradeOptions): Promise<void> {
  const settings = await settingsFrom(options, io);
  // The tools are those of the archive, whatever ./contracts holds now. Only their handlers are taken from the files.
  const loaded = options.scenarios && loadScenarios(options.scenarios, { remote: true, checks: settings.checks });
  const changed = loaded?.map(({ scenario }) => scenario);
  const usual = changed?.some(({ same_state_as }) => same_state_as?.length) ? usualToolset()?.contracts : undefined;
  const grader = await graderFor({ ...settings, local: [...contractsOf(loaded ?? []), ...(usual ?? [])] });
  await withStore(options.db, async (store) => {
    const before = await findRun(store, id);
    const ran = before.scenarios.map(({ scenario }) => scenario);
    if (changed && !changed.some(({ test_id }) => ran.includes(test_id)))
      throw new UserError(
        `no scenario in ${options.scenarios?.join(", ")} has a test_id of this run, such as "${ran[0]}"`,
      );
    const after = await regrade(store, before, grader, changed);
    await reportRun(io, after, store, options);
    const moved = after.attempts.filter(({ status }, index) => status !== before.attempts[index]?.status).length;
    const earlier = `toolquake show ${shortId(before.grading_id)}${dbFlag(store)}`;
    warn(io, `${plural(moved, "verdict")} changed. The earlier grading is kept: ${earlier}`);
  });
}
