import { jsonText } from "../../core/json.js";
import { type Colors, colorsFor, safe } from "../../report/terminal.js";

export const EXIT = { good: 0, failed: 1, badUsage: 2, noVerdict: 3 } as const;

/** All that a command needs of its process, besides the working folder and the variables. */
export type Io = Pick<NodeJS.Process, "stdout" | "stderr" | "exitCode" | "on" | "off" | "exit">;

export type Printing = { json?: boolean };

export function warn(io: Io, line: string): void {
  io.stderr.write(`${line}\n`);
}

export function warnOfFile(io: Io, line: string): void {
  warn(io, `warning: ${safe(line)}`);
}

/** With `--json`, stdout is that one document; without, it is the lines for a person. */
export function print(io: Io, { json }: Printing, document: unknown, lines: (colors: Colors) => string[]): void {
  io.stdout.write(json ? jsonText(document) : `${lines(colorsFor(io.stdout)).join("\n")}\n`);
}
