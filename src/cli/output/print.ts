import { writeFileSync } from "node:fs";
import { onFile } from "../../config/files.js";
import { jsonText } from "../../core/json.js";
import { makeFolderFor } from "../../store/folders.js";

export const EXIT = { good: 0, failed: 1, badUsage: 2, notJudged: 3 } as const;

/** With `--json`, stdout is that one document; without, it is the lines for a person. */
export function print({ json }: { json?: boolean }, document: unknown, lines: () => string[]): void {
  process.stdout.write(json ? jsonText(document) : `${lines().join("\n")}\n`);
}

export function writeFile(path: string, text: string): void {
  onFile(path, () => {
    makeFolderFor(path);
    writeFileSync(path, text);
  });
}
