import { type Command, InvalidArgumentError, Option } from "commander";
import { shellWord } from "../../report/terminal.js";
import { DEFAULT_DB } from "../../store/folders.js";

/** An option that a `TOOLQUAKE_…` variable can also set. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`TOOLQUAKE_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export function dbOption(): Option {
  return setting("--db <file>", "the store: a SQLite file, or a postgres:// URL").default(DEFAULT_DB);
}

export function jsonOption(): Option {
  return new Option("--json", "print one JSON document");
}

/** In a variable, lists are split at commas, and `0` or `false` turns a switch off. */
export function readVariables(command: Command): void {
  for (const option of command.options) {
    const text = process.env[option.envVar ?? ""];
    const name = option.attributeName();
    if (text === undefined || command.getOptionValueSource(name) !== "env") continue;
    if (option.isBoolean()) command.setOptionValue(name, !/^(0|false|no|off)$/i.test(text));
    const items = text.split(",").map((item) => item.trim());
    if (option.parseArg === repeated) command.setOptionValue(name, items.filter(Boolean));
  }
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function numberFrom(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a number, ${range}.`);
  };
}

export function integerFrom(least: number, most?: number): (text: string) => number {
  return (text) => {
    const value = numberFrom(least, most)(text);
    if (!Number.isInteger(value)) throw new InvalidArgumentError("Give a whole number.");
    return value;
  };
}

/** For a printed command. Nothing where the value is the usual one. */
export function flag(name: string, value?: string | number | boolean, usual?: typeof value): string[] {
  if (value === undefined || value === false || value === usual) return [];
  return value === true ? [name] : [name, shellWord(String(value))];
}
