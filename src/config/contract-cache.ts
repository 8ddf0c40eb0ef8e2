// To parse and check a thousand contracts takes seconds, so what came of each file is kept for the next start.
import { type BigIntStats, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Contract } from "../core/contract/schema.js";
import { sha256 } from "../core/draws.js";
import { orUndefined } from "../core/errors.js";
import { readWithStats } from "./files.js";
import { warningsSoFar } from "./warnings.js";

/** Less is read about as quickly as a cache is. */
const MIN_CHARS = 20_000;
const KEPT_MS = 30 * 24 * 3600 * 1000;

interface Keeper {
  /** Differs wherever the code that checks contracts may. */
  program(): string;
  write(path: string, text: string): void;
}

let keeper: Keeper | undefined;

/** Until this is called, nothing is kept. */
export function keepContracts(given: Keeper): void {
  keeper = given;
}

/** The checked contracts of one list of paths, by the file that holds them. A cache that fails is one that is empty. */
export class ContractCache {
  private readonly path?: string;
  private readonly old: Record<string, Contract[]> = {};
  private readonly used: Record<string, Contract[]> = {};
  private newChars = 0;

  constructor(paths: string[]) {
    if (!keeper) return;
    const { program } = keeper;
    this.path = orUndefined(() =>
      join(cacheFolder(), sha256(JSON.stringify([program(), paths.map((path) => resolve(path))]))),
    );
    const [digest, json = ""] = orUndefined(() => readFileSync(this.path as string, "utf8").split("\n")) ?? [];
    if (digest === sha256(json)) this.old = orUndefined(() => JSON.parse(json)) ?? {};
  }

  /** What `check` gives for the file's text. One that draws a warning is not kept, and so draws it every time. */
  read(file: string, check: (text: string) => Contract[]): Contract[] {
    const { text, stats } = readWithStats(file);
    if (!this.path) return check(text);
    const key = keyOf(text, stats);
    const known = this.old[key];
    if (known) {
      this.used[key] = known;
      return known;
    }
    const before = warningsSoFar();
    const contracts = check(text);
    if (warningsSoFar() === before && isDeepStrictEqual(JSON.parse(JSON.stringify(contracts)), contracts)) {
      this.used[key] = contracts;
      this.newChars += text.length;
    }
    return contracts;
  }

  save(): void {
    const { path } = this;
    if (!keeper || !path || this.newChars < MIN_CHARS) return;
    const [{ write }, folder] = [keeper, dirname(path)];
    const json = JSON.stringify(this.used);
    orUndefined(() => {
      write(path, `${sha256(json)}\n${json}`);
      for (const other of readdirSync(folder).map((name) => join(folder, name)))
        if (statSync(other).mtimeMs < Date.now() - KEPT_MS) rmSync(other);
    });
  }
}

function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "toolquake", "contracts");
}

/**
 * Some CI jobs have their cache folder inside the clone. Nobody knows beforehand which inode a file will get, and
 * at which nanosecond, so a cache that came with a repository matches nothing.
 */
function keyOf(text: string, { ino, ctimeNs }: BigIntStats): string {
  return sha256(`${ino} ${ctimeNs} ${text}`);
}
