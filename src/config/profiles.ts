import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { UserError } from "../core/errors.js";
import { suggestion } from "../core/nearest.js";
import { type Profile, profileSchema } from "../core/profile/profile.js";
import type { Named } from "../core/profile/selector.js";
import { bundled, DATA_FILE, dataFilesByName, existing, findDataFile, isFolder } from "./files.js";
import { readSource } from "./source.js";
import { warnAbout } from "./warnings.js";

const EMPTY = 'the file is empty, so it is no profile and injects no faults. Add rules, or write "rules: []" for none';

const folders = (): string[] => ["fault-profiles", bundled("fault-profiles"), bundled("fault-profiles/field-reports")];

/** The user's own profile of that name, else the bundled one. */
export function findProfile(name: string): string {
  for (const folder of folders()) {
    const file = findDataFile(folder, name.replace(DATA_FILE, ""));
    if (file) return file;
  }
  const known = new Set(folders().flatMap((folder) => [...dataFilesByName(folder).keys()]));
  throw new UserError(`unknown profile "${name}". ${suggestion(name, [...known])}`);
}

/** A path is relative to `base`. */
export function profileFile(nameOrFile: string, base = "."): string {
  const path = isAbsolute(nameOrFile) ? nameOrFile : join(base, nameOrFile);
  const isPath = /[/\\]/.test(nameOrFile) || (existsSync(path) && !isFolder(path));
  return isPath ? existing(path) : findProfile(nameOrFile);
}

/** Given the tools, a rule that matches none is refused. */
export function loadProfile(nameOrFile: string, tools?: readonly Named[]): Profile {
  const file = profileFile(nameOrFile);
  const source = readSource(file);
  if (source) return source.check(profileSchema(tools));
  warnAbout(file, { line: 1, col: 1 }, EMPTY);
  return { rules: [] };
}
