#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { bundled } from "../config/files.js";
import { UserError } from "../core/errors.js";
import { safeLines } from "../report/terminal.js";
import { readVariables } from "./options.js";
import { EXIT } from "./output.js";

type Definition = () => Promise<{ define(command: Command): void }>;

const COMMANDS: Record<string, Definition> = {
  demo: () => import("./demo.js"),
  init: () => import("./init.js"),
  check: () => import("./check.js"),
  serve: () => import("./serve.js"),
  run: () => import("./run.js"),
  grade: () => import("./grade.js"),
  explore: () => import("./explore.js"),
  shrink: () => import("./shrink.js"),
  compare: () => import("./compare.js"),
  issues: () => import("./issues.js"),
  calibrate: () => import("./calibrate.js"),
  show: () => import("./show.js"),
  replay: () => import("./replay.js"),
  export: () => import("./export.js"),
  import: () => import("./import.js"),
  merge: () => import("./merge.js"),
  prune: () => import("./prune.js"),
};

const { version, description } = JSON.parse(readFileSync(bundled("package.json"), "utf8"));
const program = new Command("toolquake").description(description).version(version).exitOverride();

// Compose and CI systems set a variable to nothing where they mean to leave it out.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith("TOOLQUAKE_") && value === "") delete process.env[name];
}
program.hook("preAction", (_, command) => readVariables(command));

// Only the command that was asked for is loaded, so that each starts quickly.
const asked = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [name, load] of asked.length > 0 ? asked : Object.entries(COMMANDS)) {
  (await load()).define(program.command(name));
}

// A reader such as `head` may leave before we are done.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof UserError) console.error(safeLines(error.message));
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.good : EXIT.badUsage;
}
