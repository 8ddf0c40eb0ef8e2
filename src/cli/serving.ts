import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { createSandbox, type HostedSandbox, type HostOptions, hostSandbox, type SandboxParts } from "../app/host.js";
import { UserError } from "../core/errors.js";
import { TRACE_ID, TRACE_ID_RULE } from "../core/limits.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { addHostOptions } from "./options/sandbox.js";
import { setting } from "./options/setting.js";
import { openLog } from "./output/log.js";
import type { Io } from "./output/print.js";

export interface ServingOptions extends HostOptions {
  db: string;
  json?: boolean;
  stdio?: boolean;
  traceId?: string;
}

export interface Service {
  /** Runs before the first call can arrive. Gives more fields for the `--json` line. */
  prepare?(sandbox: Sandbox): Promise<object>;
  greeting(hosted: HostedSandbox): string[];
  /** Runs once no more calls can arrive, with the store still open. */
  farewell?(): Promise<void>;
}

export function addServingOptions(command: Command): Command {
  return addHostOptions(command, { port: 4700, controlPort: 4701 })
    .addOption(setting("--stdio", "speak MCP on stdin and stdout, and open no port"))
    .addOption(setting("--trace-id <id>", "with --stdio, the trace that calls belong to"));
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM"];

/** Resolves on the first. A second ends the process. */
export function stopSignal(io: Io): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) io.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) io.on(signal, stop);
  });
}

/** Serves until a signal comes, or over stdio until the host leaves, and then ends the process. */
export async function serveUntilStopped(
  io: Io,
  parts: SandboxParts,
  options: ServingOptions,
  service: Service,
): Promise<void> {
  // Left to itself, V8 lets the traces that have left memory pile up to three times what is alive.
  setFlagsFromString("--heap-growing-percent=50");
  const stopped = stopSignal(io);
  const observer = openLog(io);
  if (options.stdio) {
    if (options.traceId !== undefined && !TRACE_ID.test(options.traceId))
      throw new UserError(`--trace-id: ${TRACE_ID_RULE}`);
    const { serveOverStdio } = await import("../server/mcp/stdio.js");
    const sandbox = createSandbox({ ...parts, observer }, options);
    await service.prepare?.(sandbox);
    await Promise.race([
      stopped,
      serveOverStdio(sandbox, { advertiseOutputSchema: options.mcpOutputSchema ?? false }, options.traceId),
    ]);
    await sandbox.stop();
  } else {
    const hosted = await hostSandbox({ ...parts, observer }, options);
    try {
      const more = await service.prepare?.(hosted.sandbox);
      const json = { url: hosted.url, control_url: hosted.controlUrl, ...more };
      io.stdout.write(`${options.json ? JSON.stringify(json) : service.greeting(hosted).join("\n")}\n`);
      await stopped;
    } finally {
      await hosted.stop();
    }
  }
  await service.farewell?.();
  await parts.store.close();
  await observer.close();
  // A call may still be waiting for its answerer, and nobody is left to get its reply.
  io.exit();
}
