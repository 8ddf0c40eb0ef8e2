// Files are loaded in many places, so what loads but may be misread is told here, and no caller has to pass it on.
import { resolve } from "node:path";

interface Listener {
  tell(line: string): void;
  told: Set<string>;
}

/** The last one is told. The first serves a program that uses the library. */
const listeners: Listener[] = [{ tell: (line) => process.emitWarning(line, "ToolquakeWarning"), told: new Set() }];

let warnings = 0;

/** Counts also those that were not told again. */
export function warningsSoFar(): number {
  return warnings;
}

/** Once for each listener, however often and by whatever path the file is loaded. */
export function warnAbout(file: string, { line, col }: { line: number; col: number }, message: string): void {
  warnings++;
  const { tell, told } = listeners.at(-1) as Listener;
  const rest = `:${line}:${col}: ${message}`;
  if (told.size < told.add(resolve(file) + rest).size) tell(file + rest);
}

/** Gives `tell` the warnings that arise during `work`. */
export async function withWarnings<T>(tell: (line: string) => void, work: () => T | Promise<T>): Promise<T> {
  const listener = { tell, told: new Set<string>() };
  listeners.push(listener);
  try {
    return await work();
  } finally {
    listeners.splice(listeners.indexOf(listener), 1);
  }
}
