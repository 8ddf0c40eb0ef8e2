import * as z from "zod";
import { LocalAnswerers } from "../answerers/table.js";
import type { Check } from "../checks/check.js";
import { FILES_RUN_SETTINGS } from "../checks/correctness/files-run.js";
import { gradeAttempt } from "../checks/grade.js";
import type { Contract } from "../core/contract/schema.js";
import { World } from "../core/engine/world.js";
import { fieldOf, isObject, sameJson } from "../core/json.js";
import { referenceOf } from "../core/replay/reference.js";
import { questionsOf } from "../evidence/acceptance/questions.js";
import type { Evidence, Grader } from "../evidence/evidence.js";
import type { Examination, Execution } from "../evidence/examination.js";
import { entryOf } from "../evidence/files/entry.js";
import { handedBackIn } from "../evidence/files/handed-back.js";
import { type ExecOptions, execute } from "../execution/execute.js";
import { judgeAttempt } from "../judge/judge.js";
import { promptFor } from "../judge/prompt.js";
import { ModelClient } from "../model/client.js";
import { endpointFor } from "../model/settings.js";
import { type ReaderOptions, readerFor, readingsOf } from "./reader.js";
import { runawayRule } from "./time-limit.js";

/** Named as the command's flags are. */
export interface GradingOptions extends ReaderOptions {
  judgeUrl?: string;
  judgeModel?: string;
  judgeTimeoutS?: number;
  execImage?: string;
  allowHostExec?: boolean;
  /** The user's own. */
  checks?: readonly Check[];
  /** The contracts whose handlers may run, where `same_state_as` has changed since the attempt. */
  local?: Contract[];
  /** Nobody will read a score, so the judge is asked only where a check rests on it. */
  noAdvice?: boolean;
  /** The evidence already holds what came of the agent's files, and they are never run. */
  noExec?: boolean;
}

const CHANGED = "what the judge would be asked has changed since it answered. Grade again with --judge-url";

/** The files are run first, since the judge reads what came of that. The checks then read both. */
export async function graderFor(options: GradingOptions): Promise<Grader> {
  const { judgeUrl, judgeModel, judgeTimeoutS, execImage: image, allowHostExec: onHost } = options;
  const endpoint = endpointFor("judge", judgeUrl, judgeModel, judgeTimeoutS);
  const judge = endpoint && new ModelClient(endpoint);
  const reader = await readerFor(options, judge);

  const examine = async (archive: Evidence, earlier: Examination, signal?: AbortSignal): Promise<Examination> => {
    // After a fault of our own no check is asked either.
    if (archive.trace.calls.some(({ sandbox_error }) => sandbox_error !== undefined)) return {};
    const execution = options.noExec
      ? archive.execution
      : await runFiles(archive, { image, onHost }, earlier.execution, signal);
    if (!judge && !earlier.judging) return { execution };
    const questions = questionsOf(archive);
    if (options.noAdvice && questions.length === 0 && !archive.scenario.judge) return { execution };
    const evidence = { ...archive, execution };
    if (judge) return { execution, ...(await judgeAttempt(judge, evidence, signal)) };
    return { execution, ...carriedOver(earlier, promptFor(evidence, questions)) };
  };

  const answerer = new LocalAnswerers(options.local ?? []);
  const withReference = async (archive: Evidence): Promise<Evidence> => {
    const { trace, scenario } = archive;
    if (!scenario.same_state_as || sameJson(scenario.same_state_as, trace.closing?.reference?.calls)) return archive;
    const reference = await referenceOf(trace, scenario.same_state_as, new World(trace.setup), answerer);
    return { ...archive, trace: { ...trace, closing: { ...trace.closing, reference } } };
  };

  return async (stored, { earlier = {}, signal } = {}) => {
    const archive = await withReference(stored);
    const runaway = runawayRule(archive);
    if (runaway) return runaway;
    const evidence = { ...archive, ...(await examine(archive, earlier, signal)) };
    const readings = options.reader === "rules" ? [] : await readingsOf(evidence, reader, earlier.readings, signal);
    return gradeAttempt({ ...evidence, readings }, options.checks);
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
