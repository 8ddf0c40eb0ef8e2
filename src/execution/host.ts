import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { constants, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import type { AgentFile } from "../evidence/files/handed-back.js";
import { environmentIn, type Workspace } from "./workspace.js";

type Child = ChildProcessByStdio<null, Readable, Readable>;

/** A watcher ends the process group once descriptor 3 closes, which it also does where we are killed. */
const WATCHED = '( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';

/** No isolation: the program has the user's own rights, files and network. */
export async function openOnHost(files: readonly AgentFile[]): Promise<Workspace> {
  const folder = await mkdtemp(join(tmpdir(), "toolquake-files-"));
  const children: Child[] = [];
  const workspace: Workspace = {
    image: null,
    async start(command) {
      const child = spawn("sh", ["-c", WATCHED, "sh", ...command], {
        cwd: folder,
        env: { PATH: process.env.PATH, ...environmentIn(folder) },
        stdio: ["ignore", "pipe", "pipe", "pipe"],
        detached: true,
      }) as Child;
      await once(child, "spawn");
      children.push(child);
      const exitCode = once(child, "exit").then(([code, signal]): number => {
        // What it left running may hold its output open.
        child.stdio[3]?.destroy();
        return code ?? 128 + constants.signals[signal as NodeJS.Signals];
      });
      return { stdout: child.stdout, stderr: child.stderr, exitCode };
    },
    async close() {
      await Promise.all(children.map(end));
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  try {
    for (const { name, content } of files) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content, { mode: 0o700 });
    }
    return workspace;
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

async function end(child: Child): Promise<void> {
  if (child.exitCode === null && child.signalCode === null) {
    process.kill(-(child.pid as number), "SIGKILL");
    await once(child, "exit");
  }
  for (const stream of child.stdio) stream?.destroy();
}
