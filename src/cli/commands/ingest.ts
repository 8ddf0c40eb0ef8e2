import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { GoldenSet } from "../../app/golden-set.js";
import { ingest } from "../../app/ingest.js";
import { withWritableStore } from "../../app/lookup.js";
import { dbFlag } from "../../app/sources.js";
import { writeFile } from "../../app/write-file.js";
import { readText } from "../../config/files.js";
import { logLacks } from "../../core/call-kinds.js";
import { UserError } from "../../core/errors.js";
import { parseTraceKey } from "../../core/trace-keys.js";
import { clusterLines, feedbackLines } from "../../report/clusters.js";
import {
  type GoldenReport,
  goldenLines,
  type Ingestion,
  inconclusiveLines,
  ingestionLines,
} from "../../report/ingestion.js";
import { gradeAlone } from "../../search/bare-trace.js";
import { Clusters } from "../../search/clusters.js";
import { traceKeyOption } from "../options/sandbox.js";
import { dbOption, jsonOption, repeated } from "../options/setting.js";
import { type Io, type Printing, print, warnOfFile } from "../output/print.js";

interface IngestOptions extends Printing {
  db: string;
  writes?: string[];
  ignore?: string[];
  traceKey?: string[];
  out?: string;
  force?: boolean;
}

const MAX_WARNINGS = 20;
const MAX_ROWS = 10;

export function define(command: Command, io: Io): void {
  command
    .description("store the conversations in logs as traces, and turn their failures into scenarios")
    .argument("<files...>", "OTLP JSON, HAR or chat transcripts, as JSON or JSON Lines")
    .option(
      "--writes <glob>",
      "tools that write, or with ! before it, that do not; repeatable (default: a guess)",
      repeated,
    )
    .option("--ignore <glob>", "tools to leave out, such as a page's analytics; repeatable", repeated)
    .addOption(traceKeyOption())
    .option("--out <dir>", "also write contracts, a profile and scenarios there")
    .option("--force", "replace files in that folder that differ")
    .addOption(dbOption())
    .addOption(jsonOption())
    .action((files, options) => run(io, files, options));
}

async function run(io: Io, files: string[], options: IngestOptions): Promise<void> {
  const { writes = [], ignore = [], traceKey = [], out } = options;
  const traceKeys = traceKey.map(parseTraceKey);
  const [clusters, golden] = [new Clusters(), out === undefined ? undefined : new GoldenSet()];
  const seen = { traces: [] as Ingestion["traces"], inconclusive: [] as string[], skipped: 0, without_arguments: 0 };
  const [tools, writing] = [new Set<string>(), new Set<string>()];

  await withWritableStore(options.db, async (store) => {
    const totals = await ingest(files, store, {
      tools: { writes, ignore },
      traceKeys,
      onSkip(where, problem) {
        if (++seen.skipped <= MAX_WARNINGS) warnOfFile(io, `${where}: skipped, since ${problem}`);
      },
      onTrace(trace) {
        const { trace_id, calls, setup } = trace;
        seen.traces.push({ trace_id, calls: calls.length });
        seen.without_arguments += calls.filter((call) => logLacks(call, "arguments")).length;
        for (const contract of setup.contracts) (contract.writes ? writing : tools).add(contract.tool_name);
        const checks = gradeAlone(trace);
        const cluster = clusters.add(trace, undefined, checks);
        if (!cluster && checks.some(({ status }) => status === "INCONCLUSIVE")) seen.inconclusive.push(trace_id);
        golden?.add(trace, checks, cluster);
      },
    });
    const { ranked, feedback } = clusters;
    const reads = [...tools].filter((tool) => !writing.has(tool)).sort();
    const written = golden && writeGolden(golden, clusters, out as string, options.force);
    const ingestion: Ingestion = { ...seen, ...totals, writes: [...writing].sort(), reads, out: written };
    print(io, options, { ...ingestion, clusters: ranked, feedback }, (colors) => [
      ...ingestionLines(ingestion),
      "",
      ...(ranked.length > 0 ? clusterLines(ranked, MAX_ROWS, dbFlag(store), colors) : ["No check fails on them."]),
      ...inconclusiveLines(seen.inconclusive, dbFlag(store), colors),
      ...feedbackLines(feedback, MAX_ROWS, colors),
      ...(written ? goldenLines(written, colors) : []),
    ]);
  });
}

/** Writes all the files, or none where that would undo an edit. */
function writeGolden(golden: GoldenSet, { ranked }: Clusters, folder: string, force?: boolean): GoldenReport {
  const { files, ...report } = golden.written(ranked);
  const placed = [...files].map(([name, text]) => ({ path: join(folder, name), text }));
  const edited = force
    ? undefined
    : placed.find(({ path, text }) => existsSync(path) && readText(path).replaceAll("\r\n", "\n") !== text);
  if (edited)
    throw new UserError(
      `${edited.path}: it differs from what would be written. The traces are stored. Use --force to replace it, or another --out`,
    );
  for (const { path, text } of placed) writeFile(path, text);
  return { folder, ...report };
}
