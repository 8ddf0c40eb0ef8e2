import { type Command, Option } from "commander";
import { MAX_FILE_BYTES } from "../core/limits.js";
import { traceFrom } from "./lookup.js";
import { dbOption, jsonOption } from "./options.js";
import { jsonText, print, writeFile } from "./output.js";

interface ExportOptions {
  db: string;
  format: "json";
  out?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("write a trace as a file that stands alone")
    .argument("<id>", "an id, or the start of one")
    .addOption(new Option("--format <format>", "what to write").choices(["json"]).default("json"))
    .option("--out <file>", "where to write it (default: stdout)")
    .addOption(dbOption())
    .addOption(jsonOption())
    .action(exportTrace);
}

async function exportTrace(id: string, options: ExportOptions): Promise<void> {
  const trace = await traceFrom(id, options.db);
  const readable = jsonText(trace);
  const text = Buffer.byteLength(readable) > MAX_FILE_BYTES ? `${JSON.stringify(trace)}\n` : readable;
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) {
    console.error("This export is over the limit of 32 MiB for a file that toolquake reads. Replay it from the store.");
  }
  if (options.out === undefined) return void process.stdout.write(text);
  writeFile(options.out, text);
  print(options, { out: options.out }, () => [`Wrote ${options.out}`]);
}
