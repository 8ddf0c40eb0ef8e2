import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";

export const DEFAULT_DB = ".toolquake/toolquake.db";

/** Makes the folders that a file needs. Node's own `recursive` never returns where none can be made, as under /proc. */
export function makeFolderFor(file: string): void {
  const folder = dirname(file);
  if (folder === file || existsSync(folder)) return;
  makeFolderFor(folder);
  try {
    mkdirSync(folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  }
}
