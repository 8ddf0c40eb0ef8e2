import type { Command } from "commander";
import { loadTraceFile } from "../../config/trace-file.js";
import { UserError } from "../../core/errors.js";
import { comparableTraceSchema } from "../../core/replay/document-schema.js";
import { firstDifference } from "../../core/replay/verify.js";
import type { TraceDocument } from "../../core/trace.js";
import { plural } from "../../core/words.js";
import { addressLines } from "../../report/greeting.js";
import { colorsFor } from "../../report/terminal.js";
import { differenceLines, divergenceLines } from "../../report/trace.js";
import { Store } from "../../store/store.js";
import { isFileName, traceFrom } from "../../wiring/lookup.js";
import { replayAttempt } from "../jobs/replay-attempt.js";
import type { RunningOptions } from "../jobs/running.js";
import { addServingOptions, type ServingOptions, serveUntilStopped } from "../jobs/serving.js";
import { addAgentOptions } from "../options/agent.js";
import { EXIT, print } from "../output/print.js";
import { addReportOptions, type ReportOptions } from "../output/reports.js";

interface ReplayOptions extends ServingOptions, RunningOptions, ReportOptions {
  serve?: boolean;
}

export function define(command: Command): void {
  command
    .description("confirm that a trace replays identically, serve its faults again, or rerun its scenario under them")
    .argument("<trace>", "an id, the start of one, or an exported file")
    .option("--serve", "run a sandbox whose unlabelled calls meet the recorded faults");
  addReportOptions(addServingOptions(addAgentOptions(command))).action(replay);
}

async function replay(idOrFile: string, options: ReplayOptions, command: Command): Promise<void> {
  const serves = options.serve || options.stdio;
  const hasAgent = options.agent !== undefined || options.agentCmd !== undefined;
  if (hasAgent && serves) throw new UserError("--serve waits for an agent, and --agent runs one. Give one of them");
  if (!hasAgent && (options.junit ?? options.html) !== undefined)
    throw new UserError("--junit and --html report on an agent. Add --agent or --agent-cmd");
  const alone = !hasAgent && !serves;
  const trace =
    alone && isFileName(idOrFile)
      ? loadTraceFile(idOrFile, comparableTraceSchema)
      : await traceFrom(idOrFile, options.db);
  // The usual ports are for --serve. A rerun takes free ones, as a run does.
  const given = (name: "port" | "controlPort"): number | undefined =>
    command.getOptionValueSource(name) === "default" ? undefined : options[name];
  if (hasAgent) await replayAttempt(trace, { ...options, port: given("port"), controlPort: given("controlPort") });
  else if (serves) await serveAgain(trace, options);
  else verify(trace, options);
}

function verify(trace: TraceDocument, options: ReplayOptions): void {
  const colors = colorsFor(process.stdout);
  const difference = firstDifference(trace) ?? null;
  const report = {
    trace_id: trace.trace_id,
    calls: trace.calls.length,
    identical: !difference,
    first_difference: difference,
  };
  print(options, report, () =>
    difference
      ? [`${colors.red("DIFFERENT")}  trace ${trace.trace_id}`, ...differenceLines(difference)]
      : [
          `${colors.green("IDENTICAL")}  trace ${trace.trace_id}: ${plural(trace.calls.length, "call")} replayed as recorded`,
        ],
  );
  if (difference) process.exitCode = EXIT.failed;
}

async function serveAgain(recorded: TraceDocument, options: ReplayOptions): Promise<void> {
  const store = new Store(options.db, { create: true });
  let replayId = "";
  await serveUntilStopped({ store, setup: recorded.setup, local: false }, options, {
    async prepare(sandbox) {
      replayId = (await sandbox.replay(recorded, { bind: "*" })).head.trace_id;
      // An agent that still sends the old id or its old token means this replay, and must not add to the original.
      sandbox.alias(recorded.trace_id, replayId);
      return { trace_id: replayId };
    },
    greeting: ({ url, controlUrl }) => [
      `${colorsFor(process.stdout).bold("toolquake")} replays the faults of trace ${recorded.trace_id}`,
      "",
      ...addressLines(url, controlUrl, options.db),
      "",
      `Run your agent against it, and then see how it went with: toolquake show ${replayId}`,
      "",
    ],
    async farewell() {
      const { divergence } = (await store.traces.read(replayId)) ?? {};
      if (divergence && !options.json) console.error(["", ...divergenceLines(divergence)].join("\n"));
    },
  });
}
