import { traceFrom } from "../../../app/lookup.js";
import { originalWithWords, scenarioOf } from "../../../app/trace-scenario.js";
import { createFile } from "../../../app/write-file.js";
import { type Io, print, warn } from "../../output/print.js";
import type { ExportOptions } from "./options.js";

export async function exportScenario(io: Io, id: string, options: ExportOptions): Promise<void> {
  const { db, out } = options;
  const trace = await traceFrom(id, db);
  const original = await originalWithWords(trace, (traceId) => traceFrom(traceId, db).catch(() => undefined));
  const text = scenarioOf(trace, { ...options, original, warn: (line) => warn(io, line) });
  if (out === undefined) return void io.stdout.write(text);
  createFile(out, text);
  print(io, options, { out }, () => [`Wrote ${out}`]);
}
