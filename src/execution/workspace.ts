import type { Readable } from "node:stream";

/** A program that has started. */
export interface Running {
  stdout: Readable;
  stderr: Readable;
  exitCode: Promise<number>;
}

/** A scratch folder, and a way to run programs in it. An error of its own is never the agent's. */
export interface Workspace {
  /** Null on the host. */
  image: string | null;
  start(command: string[]): Promise<Running>;
  /** Ends all that runs there, and removes the folder. */
  close(): Promise<void>;
}

/** All that a program is told of its surroundings, besides PATH. */
export function environmentIn(folder: string): Record<string, string> {
  return { HOME: folder, TMPDIR: folder, LANG: "C.UTF-8", PYTHONUNBUFFERED: "1", PYTHONPATH: folder };
}
