import { traceFrom } from "../../../app/lookup.js";
import { scenarioOf } from "../../../app/trace-scenario.js";
import { createFile } from "../../../app/write-file.js";
import { type Io, print, warn } from "../../output/print.js";
import type { ExportOptions } from "./options.js";

export async function exportScenario(io: Io, id: string, options: ExportOptions): Promise<void> {
  const { db, out } = options;
  const text = scenarioOf(await traceFrom(id, db), { ...options, warn: (line) => warn(io, line) });
  if (out === undefined) return void io.stdout.write(text);
  createFile(out, text);
  print(io, options, { out }, () => [`Wrote ${out}`]);
}
