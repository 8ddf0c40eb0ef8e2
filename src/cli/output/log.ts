import { setTimeout as sleep } from "node:timers/promises";
import sonicBoom from "sonic-boom";
import type { Call } from "../../core/trace.js";
import { deliveryWord, storyOf } from "../../report/call.js";
import { colorsFor, excerpt, safe, shortId } from "../../report/terminal.js";
import type { Observer } from "../../sandbox/sandbox.js";

export interface Log extends Observer {
  /** Writes what is still waiting, unless nobody reads it. */
  close(): Promise<void>;
}

// The log is diagnostics, not the record: where its reader stalls, lines are dropped and calls go on.
const MAX_WAITING_BYTES = 16 * 2 ** 20;
const FLUSH_EVERY_MS = 50;
const MAX_FLUSH_MS = 300;

/** To stderr: readable lines on a terminal, and JSON elsewhere. */
export function openLog(): Log {
  return process.stderr.isTTY ? readableLog() : jsonLog();
}

function readableLog(): Log {
  const colors = colorsFor(process.stderr);
  return {
    call(traceId, call) {
      const when = colors.dim(
        `${new Date().toTimeString().slice(0, 8)}  ${traceId.length === 32 ? shortId(traceId) : traceId.padEnd(8)} ${`#${call.seq}`.padEnd(3)}`,
      );
      console.error(
        `${when}  ${excerpt(call.tool, 48).padEnd(18)}  ${deliveryWord(call, colors)}  ${storyOf(call, colors)}`.trimEnd(),
      );
    },
    notice: (message) => console.error(colors.magenta(safe(message))),
    async close() {},
  };
}

function jsonLog(): Log {
  const destination = new sonicBoom.SonicBoom({ fd: 2, sync: false, maxLength: MAX_WAITING_BYTES });
  // Lines are gathered here, since the destination's own buffer measures all of itself for each one.
  let waiting = "";
  let readerLeft = false;
  destination.on("error", () => {
    readerLeft = true;
  });
  const flush = (): void => {
    if (waiting && !readerLeft) destination.write(waiting);
    waiting = "";
  };
  const write = (line: object): void => {
    if (!waiting) setTimeout(flush, FLUSH_EVERY_MS).unref();
    waiting += `${JSON.stringify(line)}\n`;
  };
  return {
    call: (trace_id, call) => write(lineOf(trace_id, call)),
    notice: (msg) => write({ level: "warn", time: Date.now(), msg }),
    async close() {
      flush();
      await Promise.race([new Promise((flushed) => destination.once("close", flushed).end()), sleep(MAX_FLUSH_MS)]);
      destination.destroy();
    },
  };
}

function lineOf(trace_id: string, { seq, tool, delivery, faults, warnings, invalid, sandbox_error }: Call): object {
  return {
    level: sandbox_error ? "error" : warnings.length > 0 ? "warn" : "info",
    time: Date.now(),
    trace_id,
    seq,
    tool,
    status: delivery.kind === "reply" ? delivery.status : delivery.kind,
    faults: faults.length > 0 ? faults.map(({ fault }) => fault) : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
    invalid,
    sandbox_error,
    msg: "call",
  };
}
