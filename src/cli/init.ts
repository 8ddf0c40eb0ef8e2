import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Command } from "commander";
import { bundled, dataFilesAt, readText } from "../config/files.js";
import { UserError } from "../core/errors.js";
import { safe, shellWord } from "../report/terminal.js";
import { jsonOption } from "./options.js";
import { print, writeFile } from "./output.js";

const STARTER = bundled("docs/starter");

export function define(command: Command): void {
  command
    .description("write a small working starter")
    .argument("[dir]", "where to put it", ".")
    .addOption(jsonOption())
    .action(init);
}

function init(dir: string, options: { json?: boolean }): void {
  const files = dataFilesAt(STARTER).map((source) => ({
    path: join(dir, relative(STARTER, source)),
    text: readText(source),
  }));
  const taken = files.filter(({ path, text }) => existsSync(path) && readText(path) !== text);
  if (taken.length > 0) {
    throw new UserError(
      taken
        .map(({ path }) => `${path}: this file exists, so nothing was written. Give init an empty folder`)
        .join("\n"),
    );
  }
  for (const { path, text } of files) writeFile(path, text);
  print(options, { files: files.map(({ path }) => path) }, () => [
    ...files.map(({ path }) => `  wrote ${safe(path)}`),
    "",
    `Next: ${dir === "." ? "" : `cd ${shellWord(dir)} && `}toolquake serve --profile flaky`,
  ]);
}
