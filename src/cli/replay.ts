import type { Command } from "commander";
import { firstDifference } from "../core/replay/verify.js";
import type { TraceDocument } from "../core/trace.js";
import { addressLines } from "../report/greeting.js";
import { colorsFor, plural } from "../report/terminal.js";
import { differenceLines, divergenceLines } from "../report/trace.js";
import { Store } from "../store/store.js";
import { traceFrom } from "./lookup.js";
import { dbOption, jsonOption } from "./options.js";
import { EXIT, print } from "./output.js";
import { addServingOptions, type ServingOptions, serveUntilStopped } from "./serving.js";

interface ReplayOptions extends ServingOptions {
  serve?: boolean;
}

export function define(command: Command): void {
  command
    .description("confirm that a trace replays identically, or serve its faults again")
    .argument("<trace>", "an id, the start of one, or an exported file")
    .option("--serve", "run a sandbox whose unlabelled calls meet the recorded faults");
  addServingOptions(command).addOption(dbOption()).addOption(jsonOption()).action(replay);
}

async function replay(idOrFile: string, options: ReplayOptions): Promise<void> {
  const trace = await traceFrom(idOrFile, options.db);
  if (options.serve || options.stdio) await serveAgain(trace, options);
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
