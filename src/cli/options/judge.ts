import { type Command, Option } from "commander";
import { UserError } from "../../core/errors.js";
import { MAX_WAIT_MS } from "../../core/limits.js";
import type { Examiner } from "../../grading/evidence.js";
import { examiner } from "../../judge/examiner.js";
import type { Endpoint } from "../../judge/model/endpoint.js";
import { shellWord } from "../../report/terminal.js";
import { numberFrom, setting } from "./setting.js";

export interface JudgeOptions {
  judgeUrl?: string;
  judgeModel?: string;
  judgeTimeoutS?: number;
  execImage?: string;
  allowHostExec?: boolean;
  noAdvice?: boolean;
}

const DEFAULT_TIMEOUT_S = 60;

export function addModelOptions(command: Command): Command {
  const timeout = setting("--judge-timeout-s <seconds>", `for each of its replies (default: ${DEFAULT_TIMEOUT_S})`);
  return command
    .addOption(setting("--judge-url <url>", "ask an OpenAI-compatible API to judge; its key is TOOLQUAKE_JUDGE_KEY"))
    .addOption(setting("--judge-model <name>", "the judge's model"))
    .addOption(timeout.argParser(numberFrom(0.001, MAX_WAIT_MS / 1000)));
}

export function addJudgeOptions(command: Command): Command {
  // It has no variable, so that it is never on by accident.
  const onHost = new Option("--allow-host-exec", "run the agent's files on this machine, with no container");
  return addModelOptions(command)
    .addOption(setting("--exec-image <image>", "the container image that runs the agent's files"))
    .addOption(onHost);
}

export function chooseExaminer(options: JudgeOptions): Examiner {
  const { execImage: image, allowHostExec: onHost, noAdvice } = options;
  return examiner({ judge: endpointOf(options), image, onHost, noAdvice });
}

/** These errors quote neither the URL nor the key, which is why commander does not parse them. */
export function endpointOf({ judgeUrl: url, judgeModel: model, judgeTimeoutS }: JudgeOptions): Endpoint | undefined {
  if (!url && !model) return undefined;
  if (!url || !model) throw new UserError("the judge needs both --judge-url and --judge-model");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UserError(
      "--judge-url takes a URL that starts with http:// or https://, such as http://localhost:11434/v1",
    );
  const { username, password } = new URL(url);
  if (username || password) throw new UserError("--judge-url may not hold a password. Set TOOLQUAKE_JUDGE_KEY");
  const key = process.env.TOOLQUAKE_JUDGE_KEY?.trim() || undefined;
  if (key && /[^!-~]/.test(key))
    throw new UserError("TOOLQUAKE_JUDGE_KEY holds a space or a character that no key has. Set it to the key alone");
  return { url, model, key, timeoutMs: (judgeTimeoutS ?? DEFAULT_TIMEOUT_S) * 1000 };
}

/** For a printed command that examines the attempt in the same way. A query may hold a key, so it is left out. */
export function judgeFlags({ judgeUrl, judgeModel, judgeTimeoutS, execImage, allowHostExec }: JudgeOptions): string[] {
  const flag = (name: string, value?: string | number): string[] => (value ? [name, shellWord(String(value))] : []);
  return [
    ...(judgeUrl?.includes("?") ? ["--judge-url", `"\${TOOLQUAKE_JUDGE_URL:?}"`] : flag("--judge-url", judgeUrl)),
    ...flag("--judge-model", judgeModel),
    ...flag("--judge-timeout-s", judgeTimeoutS),
    ...flag("--exec-image", execImage),
    ...(allowHostExec ? ["--allow-host-exec"] : []),
  ];
}
