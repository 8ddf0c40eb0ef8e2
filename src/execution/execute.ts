import { messageOf } from "../core/errors.js";
import type { Execution } from "../evidence/examination.js";
import type { EntryFile, Language } from "../evidence/files/entry.js";
import type { AgentFile } from "../evidence/files/handed-back.js";
import { openContainer } from "./container.js";
import { openOnHost } from "./host.js";
import { watch } from "./watch.js";
import type { Workspace } from "./workspace.js";

export interface ExecOptions {
  /** For every language. */
  image?: string;
  onHost?: boolean;
}

export interface Program {
  entry: EntryFile;
  files: readonly AgentFile[];
  timeoutS: number;
  stop?: AbortSignal;
}

const LOOK_UP_S = 30;
const [PYTHON_IMAGE, NODE_IMAGE] = ["python:3.12-slim", "node:22-slim"];
/** The first interpreter that is there is used. Scripts named .sh are mostly written for bash. */
const RUNTIMES: Record<Exclude<Language, "html">, { interpreters: string[]; image: string }> = {
  python: { interpreters: ["python3", "python"], image: PYTHON_IMAGE },
  node: { interpreters: ["node"], image: NODE_IMAGE },
  sh: { interpreters: ["bash", "sh"], image: PYTHON_IMAGE },
  bash: { interpreters: ["bash"], image: PYTHON_IMAGE },
};

/** Never throws: whatever keeps the program from starting is `not_run`. */
export async function execute({ entry, files, timeoutS, stop }: Program, options: ExecOptions): Promise<Execution> {
  let workspace: Workspace | undefined;
  try {
    if (entry.language === "html") {
      const { problemsOfPage } = await import("./page.js");
      return { entry: entry.name, ending: "inspected", problems: problemsOfPage(entry.content) };
    }
    const { interpreters, image } = RUNTIMES[entry.language];
    workspace = await (options.onHost ? openOnHost(files) : openContainer(options.image ?? image, files));
    // With "./" a name cannot be taken for an option.
    const command = [await firstOf(interpreters, workspace, stop), `./${entry.name}`];
    return {
      entry: entry.name,
      ...(await watch(await workspace.start(command), timeoutS, stop)),
      image: workspace.image,
    };
  } catch (error) {
    return { entry: entry.name, ending: "not_run", reason: messageOf(error) };
  } finally {
    // A folder that cannot be removed does not undo the result.
    await workspace?.close().catch(() => {});
  }
}

/** Asked apart from the run, so that a missing interpreter is never read as the program's exit code 127. */
async function firstOf(interpreters: string[], workspace: Workspace, stop?: AbortSignal): Promise<string> {
  const lookUp = await workspace.start(["sh", "-c", interpreters.map((name) => `command -v ${name}`).join(" || ")]);
  const { exit_code, stdout } = await watch(lookUp, LOOK_UP_S, stop);
  if (exit_code === 0) return stdout.trim();
  const [name] = interpreters;
  throw new Error(
    workspace.image ? `${workspace.image} has no ${name}. Choose another with --exec-image` : `${name} is not on PATH`,
  );
}
