import type { Command } from "commander";
import { localHandlers } from "../../app/local-code.js";
import { isFileName, withTrace, withWritableStore } from "../../app/lookup.js";
import { replayWith, traceAt } from "../../app/replay.js";
import { openTraceFile } from "../../config/trace-file.js";
import { isModelCall } from "../../core/call-kinds.js";
import { messageOf, UserError } from "../../core/errors.js";
import { comparableTrace } from "../../core/replay/document-schema.js";
import { asStreamed, type StreamedTrace } from "../../core/replay/streamed.js";
import { firstDifference } from "../../core/replay/verify.js";
import type { TraceDocument } from "../../core/trace.js";
import { plural } from "../../core/words.js";
import { addressLines } from "../../report/greeting.js";
import { colorsFor } from "../../report/terminal.js";
import { differenceLines, divergenceLines } from "../../report/trace.js";
import { withoutMockReply } from "../../sandbox/memory.js";
import { Store } from "../../store/store.js";
import { streamStored, wholeTrace } from "../../store/streamed-trace.js";
import { addAgentOptions, chooseAgent, type RunningFlags } from "../options/agent.js";
import { settingsFrom } from "../options/grading.js";
import { handlersOption, inputOption } from "../options/sandbox.js";
import { EXIT, type Io, print, warn } from "../output/print.js";
import { runProgress, withProgress } from "../output/progress.js";
import { addReportOptions, type ReportOptions, reportRun } from "../output/reports.js";
import { addServingOptions, type ServingOptions, serveUntilStopped } from "../serving.js";

interface ReplayOptions extends ServingOptions, RunningFlags, ReportOptions {
  serve?: boolean;
  liveModel?: boolean;
  contracts?: string[];
  input?: string[];
}

export function define(command: Command, io: Io): void {
  command
    .description("confirm that a trace replays identically, serve its faults again, or rerun its scenario under them")
    .argument("<trace>", "an id, the start of one, or an exported file")
    .option("--serve", "run a sandbox whose unlabelled calls meet the recorded faults")
    .option("--live-model", "ask the model even where the recording has its reply")
    .addOption(inputOption())
    .addOption(handlersOption());
  addReportOptions(addServingOptions(addAgentOptions(command))).action((idOrFile, options, command) =>
    replay(io, idOrFile, options, command),
  );
}

async function replay(io: Io, idOrFile: string, options: ReplayOptions, command: Command): Promise<void> {
  const serves = options.serve || options.stdio;
  const hasAgent = options.agent !== undefined || options.agentCmd !== undefined;
  if (hasAgent && serves) throw new UserError("--serve waits for an agent, and --agent runs one. Give one of them");
  if (!hasAgent && (options.junit ?? options.html) !== undefined)
    throw new UserError("--junit and --html report on an agent. Add --agent or --agent-cmd");
  if (!hasAgent && options.input) throw new UserError("--input is said to an agent. Add --agent or --agent-cmd");
  const alone = !hasAgent && !serves;
  if (options.liveModel && (alone || !(options.modelUpstream ?? options.sandbox)))
    throw new UserError("--live-model needs --model-upstream, and an agent or --serve");
  if (alone && isFileName(idOrFile)) return verify(io, openTraceFile(idOrFile, comparableTrace), options);
  if (alone) return withRecorded(idOrFile, options, (trace) => verify(io, trace, options));
  const trace = await withRecorded(idOrFile, options, (all) => wholeTrace(all, serves ? withoutMockReply : undefined));
  // The usual ports are for --serve. A rerun takes free ones, as a run does.
  const given = (name: "port" | "controlPort"): number | undefined =>
    command.getOptionValueSource(name) === "default" ? undefined : options[name];
  if (hasAgent) await replayAttempt(io, trace, { ...options, port: given("port"), controlPort: given("controlPort") });
  else await serveAgain(io, trace, options);
}

/** A staging trace may be only in the store of the sandbox that serves it. */
async function withRecorded<T>(
  idOrFile: string,
  { db, sandbox }: ReplayOptions,
  use: (trace: StreamedTrace) => Promise<T>,
): Promise<T> {
  let isHere = false;
  try {
    return await withTrace(idOrFile, db, (trace) => {
      isHere = true;
      return use(trace);
    });
  } catch (error) {
    if (isHere || !sandbox || isFileName(idOrFile)) throw error;
    const theirs = await traceAt(sandbox, idOrFile);
    if (!theirs) throw new UserError(`${sandbox} has no trace of that whole id, and ${messageOf(error)}`);
    return use(asStreamed(theirs));
  }
}

async function replayAttempt(io: Io, trace: TraceDocument, options: RunningFlags & ReportOptions): Promise<void> {
  const [agent, settings] = [await chooseAgent(options), await settingsFrom(options, io)];
  await withWritableStore(options.db, async (store) => {
    const { run, divergence } = await withProgress(io, runProgress(io, 1), settings, (watched) =>
      replayWith(agent, trace, store, watched),
    );
    await reportRun(io, run, store, options, divergence);
  });
}

async function verify(io: Io, trace: StreamedTrace, options: ReplayOptions): Promise<void> {
  const { trace_id } = trace.outline;
  const difference = (await firstDifference(trace)) ?? null;
  const report = { trace_id, calls: trace.count, identical: !difference, first_difference: difference };
  print(io, options, report, ({ red, green }) =>
    difference
      ? [`${red("DIFFERENT")}  trace ${trace_id}`, ...differenceLines(difference)]
      : [`${green("IDENTICAL")}  trace ${trace_id}: ${plural(trace.count, "call")} replayed as recorded`],
  );
  if (difference) io.exitCode = EXIT.failed;
}

async function serveAgain(io: Io, recorded: TraceDocument, options: ReplayOptions): Promise<void> {
  const local = localHandlers(recorded.setup, options.contracts);
  const store = await Store.open(options.db, { create: true });
  let replayId = "";
  await serveUntilStopped(io, { store, setup: recorded.setup, local }, options, {
    async prepare(sandbox) {
      replayId = (await sandbox.replay(recorded, { bind: "*", live_model: options.liveModel })).head.trace_id;
      // An agent that still sends the old id or its old token means this replay, and must not add to the original.
      sandbox.names.alias(recorded.trace_id, replayId);
      return { trace_id: replayId };
    },
    greeting: ({ url, controlUrl }) => [
      `${colorsFor(io.stdout).bold("toolquake")} replays the faults of trace ${recorded.trace_id}`,
      "",
      ...addressLines({ url, controlUrl, db: store.path, hasModel: recorded.calls.some(isModelCall) }),
      "",
      `Run your agent against it, and then see how it went with: toolquake show ${replayId}`,
      "",
    ],
    async farewell() {
      const { divergence } = (await streamStored(store.traces, replayId))?.outline ?? {};
      if (divergence && !options.json) warn(io, ["", ...divergenceLines(divergence)].join("\n"));
    },
  });
}
