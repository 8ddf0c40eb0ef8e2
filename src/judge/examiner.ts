import * as z from "zod";
import { fieldOf, isObject, sameJson } from "../core/json.js";
import { questionsOf } from "../grading/acceptance/questions.js";
import { FILES_RUN_SETTINGS } from "../grading/checks/files-run.js";
import type { Evidence, Examiner } from "../grading/evidence.js";
import type { Examination, Execution } from "../grading/examination.js";
import { entryOf } from "../grading/files/entry.js";
import { handedBackIn } from "../grading/files/handed-back.js";
import { type ExecOptions, execute } from "./files/execute.js";
import type { Endpoint } from "./model/endpoint.js";
import { Judge } from "./model/judge.js";
import { promptFor } from "./model/prompt.js";

export interface ExaminerOptions extends ExecOptions {
  /** Without one, no model is asked. */
  judge?: Endpoint;
  /** Nobody will read a score, so the model is asked only where a check rests on it. */
  noAdvice?: boolean;
}

const CHANGED = "what the judge would be asked has changed since it answered. Grade again with --judge-url";

/** The files are run first, since the judge reads what came of that. */
export function examiner(options: ExaminerOptions = {}): Examiner {
  const judge = options.judge && new Judge(options.judge);
  return async (archive, { earlier = {}, signal } = {}) => {
    // After a fault of our own no check is asked either.
    if (archive.trace.calls.some(({ sandbox_error }) => sandbox_error !== undefined)) return {};
    const execution = await runFiles(archive, options, earlier.execution, signal);
    if (!judge && !earlier.judging) return { execution };
    const questions = questionsOf(archive);
    if (options.noAdvice && questions.length === 0 && !archive.scenario.judge) return { execution };
    const prompt = promptFor({ ...archive, execution }, questions);
    return { execution, ...(judge ? await judge.ask(prompt, questions, signal) : carriedOver(earlier, prompt)) };
  };
}

/** An earlier result stands, unless a place to run the files is named or their time limit has changed. */
async function runFiles(
  evidence: Evidence,
  options: ExecOptions,
  earlier?: Execution,
  stop?: AbortSignal,
): Promise<Execution | undefined> {
  const setting = fieldOf(evidence.scenario.checks, "files_run");
  const entry = setting === "off" ? undefined : entryOf(evidence);
  if (!entry) return undefined;
  const { timeout_s } = z.object(FILES_RUN_SETTINGS).parse(isObject(setting) ? setting : {});
  const stands = earlier && "timeout_s" in earlier && earlier.timeout_s === timeout_s && earlier.entry === entry.name;
  if (stands && !options.image && !options.onHost) return { ...earlier, reused: true };
  return execute({ entry, files: handedBackIn(evidence).files, timeoutS: timeout_s, stop }, options);
}

/** An earlier opinion stands only where the judge would be asked exactly the same. */
function carriedOver({ judge = null, judging }: Examination, prompt: unknown): Examination {
  if (!judging) return {};
  const kept = { ...judging, reused: true } as const;
  return sameJson(judging.prompt, prompt)
    ? { judge, judging: kept }
    : { judge: null, judging: { ...kept, not_judged: judging.not_judged ?? CHANGED } };
}
