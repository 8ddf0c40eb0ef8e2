#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { bundled } from "../config/files.js";
import { UserError } from "../core/errors.js";
import { safeLines } from "../report/terminal.js";
import { EXIT } from "./output.js";

type Definition = () => Promise<{ define(command: Command): void }>;

const COMMANDS: Record<string, Definition> = {
  import: () => import("./import.js"),
};

const { version, description } = JSON.parse(readFileSync(bundled("package.json"), "utf8"));
const program = new Command("toolquake").description(description).version(version).exitOverride();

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
