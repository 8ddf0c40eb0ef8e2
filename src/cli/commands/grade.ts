import type { Command } from "commander";
import { loadScenarios } from "../../config/scenarios.js";
import { UserError } from "../../core/errors.js";
import { plural } from "../../core/words.js";
import { shortId } from "../../report/terminal.js";
import { regrade } from "../../runner/regrade.js";
import { findRun, withStore } from "../../wiring/lookup.js";
import { dbFlag } from "../../wiring/sources.js";
import { addJudgeOptions, chooseExaminer, type JudgeOptions } from "../options/judge.js";
import { repeated } from "../options/setting.js";
import { addReportOptions, type ReportOptions, reportRun } from "../output/reports.js";

interface GradeOptions extends ReportOptions, JudgeOptions {
  scenarios?: string[];
}

export function define(command: Command): void {
  command
    .description("grade a stored run again, without the agent")
    .argument("<run>", "an id, or the start of one")
    .option("--scenarios <path>", "take the expectations from these files; repeatable", repeated);
  addReportOptions(addJudgeOptions(command)).action(grade);
}

async function grade(id: string, options: GradeOptions): Promise<void> {
  const examine = chooseExaminer(options);
  // The tools are those of the archive, whatever ./contracts holds now.
  const changed =
    options.scenarios && loadScenarios(options.scenarios, { remote: true }).map(({ scenario }) => scenario);
  await withStore(options.db, async (store) => {
    const before = await findRun(store, id);
    const ran = before.scenarios.map(({ scenario }) => scenario);
    if (changed && !changed.some(({ test_id }) => ran.includes(test_id)))
      throw new UserError(
        `no scenario in ${options.scenarios?.join(", ")} has a test_id of this run, such as "${ran[0]}"`,
      );
    const after = await regrade(store, before, changed, examine);
    await reportRun(after, store, options);
    const moved = after.attempts.filter(({ status }, index) => status !== before.attempts[index]?.status).length;
    console.error(
      `${plural(moved, "verdict")} changed. The earlier grading is kept: toolquake show ${shortId(before.grading_id)}${dbFlag(store)}`,
    );
  });
}
