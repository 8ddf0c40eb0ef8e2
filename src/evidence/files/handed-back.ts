import { fieldOf, isObject, type Json } from "../../core/json.js";
import type { Evidence, Turn } from "../evidence.js";
import { derived } from "../facts/derived.js";

const MAX_FILES = 1000;
const MAX_NAME_BYTES = 255;

export interface AgentFile {
  /** Relative, with forward slashes, and inside its folder. */
  name: string;
  content: string;
}

/** With an `unreadable` report or a `refused` name there are no files. */
export interface HandedBack {
  files: AgentFile[];
  turns: Turn[];
  unreadable?: string;
  refused?: { name: string; because: string };
}

/** The files of all turns. A later file replaces an earlier one of its name. */
export const handedBackIn: (evidence: Evidence) => HandedBack = derived((evidence) => {
  const turns = evidence.turns.filter(({ files }) => files != null);
  const contents = new Map<string, string>();
  const none = { files: [], turns };
  for (const [given, content] of turns.flatMap(({ files }) => pairsIn(files))) {
    if (typeof given !== "string" || typeof content !== "string")
      return { ...none, unreadable: '"files" must be like {"main.py": "…"} or [{"name": "main.py", "content": "…"}]' };
    const steps = given.split(/[\\/]/).filter((step) => step !== "" && step !== ".");
    if (/^([\\/]|[a-z]:)/i.test(given) || steps.includes(".."))
      return { ...none, refused: { name: given, because: "leaves the folder" } };
    if (steps.length === 0 || /\p{Cc}/u.test(given) || new TextEncoder().encode(given).length > MAX_NAME_BYTES)
      return { ...none, refused: { name: given, because: "is not a usable name" } };
    contents.set(steps.join("/"), content);
    if (contents.size > MAX_FILES) return { ...none, unreadable: `"files" is over the limit of ${MAX_FILES} files` };
  }
  const name = [...contents.keys()].flatMap(foldersOf).find((folder) => contents.has(folder));
  if (name) return { ...none, refused: { name, because: "is both a file and a folder" } };
  return { files: [...contents].map(([name, content]) => ({ name, content })), turns };
});

function pairsIn(files: Json | undefined): (Json | undefined)[][] {
  if (isObject(files)) return Object.entries(files);
  if (!Array.isArray(files)) return [[]];
  return files.map((file) => [
    fieldOf(file, "name") ?? fieldOf(file, "path") ?? fieldOf(file, "filename"),
    fieldOf(file, "content"),
  ]);
}

function foldersOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}
