import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../../core/trace.js";
import { deliveryWord, storyOf } from "../../report/call.js";
import { colorsFor, excerpt, safe, shortId } from "../../report/terminal.js";
import type { Observer } from "../../sandbox/sandbox.js";
import { type Io, warn } from "./print.js";

export interface Log extends Observer {
  /** Writes what is still waiting, unless nobody reads it. */
  close(): Promise<void>;
}

type Line = [level: "info" | "warn" | "error", fields: object, message: string];

interface JsonOutput {
  write(lines: Line[]): void;
  close(): Promise<void>;
}

// The log is diagnostics, not the record: where its reader stalls, lines are dropped and calls go on.
const MAX_WAITING_BYTES = 16 * 2 ** 20;
const FLUSH_EVERY_MS = 50;
const MAX_FLUSH_MS = 300;

/** To stderr: readable lines on a terminal, and JSON elsewhere. */
export function openLog(io: Io): Log {
  return io.stderr.isTTY ? readableLog(io) : jsonLog(io);
}

function readableLog(io: Io): Log {
  const colors = colorsFor(io.stderr);
  return {
    call(traceId, call) {
      const id = traceId.length === 32 ? shortId(traceId) : traceId.padEnd(8);
      const when = colors.dim(`${new Date().toTimeString().slice(0, 8)}  ${id} ${`#${call.seq}`.padEnd(3)}`);
      const cells = [when, excerpt(call.tool, 48).padEnd(18), deliveryWord(call, colors), storyOf(call, colors)];
      warn(io, cells.join("  ").trimEnd());
    },
    notice: (message) => warn(io, colors.magenta(safe(message))),
    async close() {},
  };
}

/** Lines wait, and go through pino a batch at a time. So neither a start nor a first call waits for pino to load. */
function jsonLog(io: Io): Log {
  const waiting: Line[] = [];
  let output: Promise<JsonOutput> | undefined;
  const flush = async (): Promise<void> => {
    output ??= openPino(io);
    (await output).write(waiting.splice(0));
  };
  const add = (line: Line): void => {
    if (waiting.push(line) === 1) setTimeout(flush, FLUSH_EVERY_MS).unref();
  };
  return {
    call: (trace_id, call) => add(lineOf(trace_id, call)),
    notice: (message) => add(["warn", { time: Date.now() }, message]),
    async close() {
      if (waiting.length > 0) await flush();
      await (await output)?.close();
    },
  };
}

async function openPino({ stderr }: Io): Promise<JsonOutput> {
  const { pino } = await import("pino");
  // Node writes to its own stderr in a way that blocks where the reader stalls.
  const own = stderr.fd ? pino.destination({ fd: stderr.fd, sync: false, maxLength: MAX_WAITING_BYTES }) : undefined;
  let [text, readerLeft] = ["", false];
  own?.on("error", () => {
    readerLeft = true;
  });
  // A batch is gathered here, since the destination's own buffer measures all of itself for each line.
  const gather = (line: string): void => {
    text += line;
  };
  const logger = pino(
    { base: null, timestamp: false, formatters: { level: (level) => ({ level }) } },
    { write: gather },
  );
  return {
    write(lines) {
      for (const [level, fields, message] of lines) logger[level](fields, message);
      if (text && !readerLeft) (own ?? stderr).write(text);
      text = "";
    },
    async close() {
      if (own) await Promise.race([new Promise((flushed) => own.once("close", flushed).end()), sleep(MAX_FLUSH_MS)]);
      own?.destroy();
    },
  };
}

function lineOf(trace_id: string, { seq, tool, delivery, faults, warnings, invalid, sandbox_error }: Call): Line {
  const fields = {
    time: Date.now(),
    trace_id,
    seq,
    tool,
    status: delivery.kind === "reply" ? delivery.status : delivery.kind,
    faults: faults.length > 0 ? faults.map(({ fault }) => fault) : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
    invalid,
    sandbox_error,
  };
  return [sandbox_error ? "error" : warnings.length > 0 ? "warn" : "info", fields, "call"];
}
