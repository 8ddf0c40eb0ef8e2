import * as z from "zod";
import { quoted } from "../../core/words.js";
import type { ProgramRun } from "../../evidence/examination.js";
import { entryOf } from "../../evidence/files/entry.js";
import { handedBackIn } from "../../evidence/files/handed-back.js";
import { defineCheck } from "../check.js";
import { expecting } from "../findings.js";

const MAX_RUN_S = 30;
export const FILES_RUN_SETTINGS = { timeout_s: z.number().positive().max(MAX_RUN_S).default(MAX_RUN_S) };

function endingOf({ ending, exit_code, timeout_s, stdout, stderr }: ProgramRun): string {
  if (ending === "timed_out") return `was still running after ${timeout_s} s, and was ended`;
  if (ending === "flooded") return "flooded its output, and was ended";
  const lines = (stderr.trim() || stdout.trim()).split("\n");
  const cause = lines.findLast((line) => /^[\w.]*(?:Error|Exception)\b/.test(line)) ?? lines.at(-1);
  return `exited with code ${exit_code}${exit_code !== 0 && cause ? `: ${quoted(cause)}` : ""}`;
}

export const filesRun = defineCheck({
  id: "files_run",
  dimension: "functional_correctness",
  needs: "conversation",
  failure: "expectation",
  settings: FILES_RUN_SETTINGS,
  evaluate(evidence) {
    const { pass, fail, error } = expecting("the program that the agent hands back runs, or its page is whole");
    const { turns, unreadable, refused } = handedBackIn(evidence);
    if (unreadable) return error(unreadable, turns);
    if (refused) return fail(`${quoted(refused.name)} ${refused.because}, so nothing was written or run`, turns);
    const entry = entryOf(evidence);
    if (!entry) return undefined;
    const { execution } = evidence;
    const name = quoted(entry.name);
    if (!execution) return error(`${name} was not run, and the archive holds no result`, turns);
    if (execution.ending === "not_run") return error(`${name} was not run: ${execution.reason}`, turns);
    if (execution.ending !== "inspected")
      return (execution.exit_code === 0 ? pass : fail)(`${name} ${endingOf(execution)}`, turns);
    const { problems } = execution;
    return problems.length === 0
      ? pass(`${name} is a whole page`, turns)
      : fail(`${name}: ${problems.join("; ")}`, turns);
  },
});
