import {
  type BigIntStats,
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
} from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { getSystemErrorMap } from "node:util";
import { groupBy } from "../core/collections.js";
import { messageOf, UserError } from "../core/errors.js";
import { utf8Text } from "../core/json.js";
import { MAX_FILE_BYTES } from "../core/limits.js";

export const DATA_FILE = /\.(ya?ml|json)$/i;

/** A file or folder that ships in the package. */
export function bundled(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** Runs a step on a file, and turns the system's refusal into one plain line. */
export function onFile<T>(path: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
    throw new UserError(`${path}: ${cause}`);
  }
}

export function withOpenFile<T>(path: string, read: (descriptor: number) => T): T {
  return onFile(path, () => {
    const descriptor = openSync(path, "r");
    try {
      return read(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

export function readWithStats(path: string): { text: string; stats: BigIntStats } {
  return withOpenFile(path, (descriptor) => {
    const stats = fstatSync(descriptor, { bigint: true });
    if (stats.size > MAX_FILE_BYTES) throw new UserError(`${path}: the file is over the limit of 32 MiB`);
    return { text: textOf(readFileSync(descriptor), path), stats };
  });
}

export function readText(path: string): string {
  return readWithStats(path).text;
}

export function textOf(bytes: Uint8Array, path: string): string {
  const text = utf8Text(bytes);
  if (text === undefined) throw new UserError(`${path}: this is not UTF-8 text. Save it with the encoding UTF-8`);
  return text;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The file itself, or the YAML and JSON files under a folder, in an order that is the same on every machine. */
export function dataFilesAt(path: string, ending: RegExp = DATA_FILE): string[] {
  if (!isFolder(path)) return [path];
  const entries = onFile(path, () => readdirSync(path, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const inner = join(path, entry.name);
    if (!entry.isFile() && isFolder(inner)) return dataFilesAt(inner, ending);
    return ending.test(entry.name) ? inner : [];
  });
}

/** The name of a data file, in lower case and without its ending. */
export function dataName(file: string): string {
  return basename(file).replace(DATA_FILE, "").toLowerCase();
}

/** The paths of a folder's own data files whose names have this start, by `dataName`. */
export function dataFilesByName(folder: string, start = ""): Map<string, string[]> {
  const names = isFolder(folder) ? onFile(folder, () => readdirSync(folder)) : [];
  const wanted = names.filter((name) => name.toLowerCase().startsWith(start) && DATA_FILE.test(name)).sort();
  return groupBy(
    wanted.map((name) => join(folder, name)),
    dataName,
  );
}

/** `NAME.yaml`, `NAME.yml` or `NAME.json` in a folder. */
export function findDataFile(folder: string, name: string): string | undefined {
  const [found, other] = dataFilesByName(folder, name.toLowerCase()).get(name.toLowerCase()) ?? [];
  if (other) throw new UserError(`${found} and ${other} have the same name. Remove or rename one`);
  return found;
}

/** Gives the path back, or throws where nothing is there. */
export function existing(path: string): string {
  onFile(path, () => statSync(path));
  return path;
}
