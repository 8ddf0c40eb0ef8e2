import { type Command, Option } from "commander";
import { RUN_FORMATS, traceText } from "../../../app/formats.js";
import { lookUp } from "../../../app/lookup.js";
import { sourcesOf } from "../../../app/sources.js";
import { UserError } from "../../../core/errors.js";
import { handlersOption, inputOption } from "../../options/sandbox.js";
import { dbOption, jsonOption } from "../../options/setting.js";
import { sendPieces } from "../../output/pieces.js";
import type { Io } from "../../output/print.js";
import type { ExportOptions } from "./options.js";

export function define(command: Command, io: Io): void {
  command
    .description("write a trace or a run as a file that stands alone")
    .argument("<id>", "an id, or the start of one")
    .addOption(
      new Option("--format <format>", "what to write; junit is for runs, and scenario for traces")
        .choices([...Object.keys(RUN_FORMATS), "scenario", "otlp", "jsonl"])
        .default("json"),
    )
    .addOption(inputOption())
    .addOption(handlersOption())
    .option("--out <file>", "where to write it (default: stdout)")
    .addOption(new Option("--endpoint <url>", "with --format otlp, a receiver to post it to").conflicts("out"))
    .addOption(dbOption())
    .addOption(jsonOption())
    .action((id, options) => exportOne(io, id, options));
}

async function exportOne(io: Io, id: string, options: ExportOptions): Promise<void> {
  const { db, format, out, json } = options;
  if (options.endpoint !== undefined && format !== "otlp") throw new UserError("--endpoint goes with --format otlp");
  if (json && format !== "json" && (out ?? options.endpoint) === undefined)
    throw new UserError(`with --json, stdout cannot hold ${format}. Add --out FILE`);
  if (format === "scenario") return (await import("./scenario.js")).exportScenario(io, id, options);
  if (options.input !== undefined) throw new UserError("--input goes with --format scenario");
  if (format === "otlp" || format === "jsonl")
    return (await import("./other-tools.js")).exportForOtherTools(io, id, options);
  await lookUp(id, db, {
    trace: async (trace) => sendPieces(io, options, await traceText(trace, format)),
    run: async (run, store) => sendPieces(io, options, await RUN_FORMATS[format](run, sourcesOf(run, store))),
  });
}
