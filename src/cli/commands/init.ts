import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Command } from "commander";
import { bundled, dataFilesAt, readText } from "../../config/files.js";
import { UserError } from "../../core/errors.js";
import { safe, shellWord } from "../../report/terminal.js";
import { jsonOption } from "../options/setting.js";
import { type Io, type Printing, print, writeFile } from "../output/print.js";

/** The starter's files name their schemas. These lie in a hidden folder, so that no command takes them for data. */
const COPIES = { "docs/starter": ".", "dist/schemas": ".schemas" };

export function define(command: Command, io: Io): void {
  command
    .description("write a small working starter")
    .argument("[dir]", "where to put it", ".")
    .addOption(jsonOption())
    .action((dir, options) => init(io, dir, options));
}

function init(io: Io, dir: string, options: Printing): void {
  const files = Object.entries(COPIES).flatMap(([from, to]) =>
    dataFilesAt(bundled(from)).map((source) => ({
      path: join(dir, to, relative(bundled(from), source)),
      text: readText(source),
    })),
  );
  const taken = files.filter(({ path, text }) => existsSync(path) && readText(path) !== text);
  const problems = taken.map(
    ({ path }) => `${path}: this file exists, so nothing was written. Give init an empty folder`,
  );
  if (problems.length > 0) throw new UserError(problems.join("\n"));
  for (const { path, text } of files) writeFile(path, text);
  print(io, options, { files: files.map(({ path }) => path) }, () => [
    ...files.map(({ path }) => `  wrote ${safe(path)}`),
    "",
    ...(dir === "." ? [] : [`Go there:           cd ${shellWord(dir)}`]),
    "See an agent fail:  toolquake run scenarios --agent demo:naive",
    "Test your own:      toolquake run scenarios --agent URL",
    "Or call the tools:  toolquake serve --profile flaky",
  ]);
}
