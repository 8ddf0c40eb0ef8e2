import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { writeFile } from "../../app/write-file.js";
import { bundled, readText } from "../../config/files.js";
import { UserError } from "../../core/errors.js";
import { safe, shellWord } from "../../report/terminal.js";
import { jsonOption } from "../options/setting.js";
import { type Io, type Printing, print } from "../output/print.js";

const NEXT = [
  "See an agent fail:  toolquake run scenarios --agent demo:naive",
  "Test your own:      toolquake run scenarios --agent URL",
  "Or call the tools:  toolquake serve --profile flaky",
];
const NEXT_IN_PYTHON = [
  `Install the client: pip install pytest ${shellWord(bundled("python"))}`,
  "Run the tests:      pytest",
];

export function define(command: Command, io: Io): void {
  command
    .description("write a small working starter")
    .argument("[dir]", "where to put it", ".")
    .option("--python", "one for pytest, whose tools are functions")
    .addOption(jsonOption())
    .action((dir, options) => init(io, dir, options));
}

function init(io: Io, dir: string, options: Printing & { python?: boolean }): void {
  const starter = options.python ? "docs/python-starter" : "docs/starter";
  // The starter's files name their schemas. These lie in a hidden folder, so that no command takes them for data.
  const files = Object.entries({ [starter]: ".", "dist/schemas": ".schemas" }).flatMap(([from, to]) =>
    readdirSync(bundled(from), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.(yaml|json|py|ini)$/.test(name))
      .sort()
      .map((name) => ({ path: join(dir, to, name), text: readText(join(bundled(from), name)) })),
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
    ...(options.python ? NEXT_IN_PYTHON : NEXT),
  ]);
}
