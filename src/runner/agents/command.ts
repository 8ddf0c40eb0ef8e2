import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { setImmediate as afterReading, setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../core/errors.js";
import { fieldOf, isObject, tryParse } from "../../core/json.js";
import { withoutOwnSecrets } from "../../core/secrets.js";
import { Blocked } from "../blocked.js";
import { type AgentDriver, clipped, piecesOf, type TurnReply } from "./agent.js";
import { plainly, readReply } from "./reply.js";

/**
 * The command runs in a process group of its own, beside a watcher that ends the group once descriptor 3 closes.
 * So nothing outlives its turn, even where the runner itself is killed.
 */
const WATCHED = '( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec sh -c "$1" 3<&-';
const CANNOT_EXECUTE = [126, 127];
const KEPT_STDERR_CHARS = 4000;
const DRAIN_MS = 100;
/** Node and Java print these after an error's message, which they would push out of the last words. */
const STACK_LINES = /^[ \t]+at .*$|^Node\.js v.*$/gm;

/** SDKs do not start without a key, though a recording needs none. */
const STAND_IN_KEYS = { OPENAI_API_KEY: "replayed", ANTHROPIC_API_KEY: "replayed" };

/** An agent that is a shell command, started anew for each turn. With `recordedModel`, no provider is ever asked. */
export function commandAgent(command: string, recordedModel = false): AgentDriver {
  return async (request, listening) => {
    const { model_url } = request;
    const env = {
      ...(model_url && recordedModel && STAND_IN_KEYS),
      ...withoutOwnSecrets(process.env),
      ...(model_url && { OPENAI_BASE_URL: model_url, ANTHROPIC_BASE_URL: model_url }),
      TOOLQUAKE_URL: request.sandbox_url,
      TOOLQUAKE_MCP_URL: `${request.sandbox_url}/mcp`,
      TOOLQUAKE_TRACE_ID: request.trace_id,
    };
    const stdio = Array(4).fill("pipe");
    const child = spawn("sh", ["-c", WATCHED, "sh", command], {
      env,
      stdio,
      detached: true,
    }) as ChildProcessWithoutNullStreams;
    await once(child, "spawn").catch((error) =>
      Promise.reject(new Blocked(`--agent-cmd needs sh: ${messageOf(error)}`)),
    );

    const endGroup = (): void => void child.stdio[3]?.destroy();
    const abandon = (): void => {
      for (const stream of child.stdio) stream?.destroy();
    };
    // What it left running may hold its stdout open.
    child.once("exit", endGroup);
    listening.signal.addEventListener("abort", abandon);
    const ending = endingOf(child);
    // An agent need not read its input.
    child.stdin.on("error", () => {}).end(`${JSON.stringify(request)}\n`);

    try {
      listening.signal.throwIfAborted();
      const printed = new PassThrough();
      // With no back pressure, so that the pipe is always read to its end. `piecesOf` keeps the limit.
      child.stdout.on("data", (piece) => printed.writable && printed.write(piece));
      const [stdout] = await Promise.all([
        text(piecesOf(printed, listening)),
        drained(child).finally(() => printed.end()),
      ]);
      if (child.exitCode === 0) return readOutput(stdout.trim());
      throw CANNOT_EXECUTE.includes(child.exitCode ?? 0)
        ? new Blocked(`the command did not start (${ending()}). Check --agent-cmd`)
        : new Error(ending());
    } finally {
      listening.signal.removeEventListener("abort", abandon);
      abandon();
    }
  };
}

/** Listens to its stderr. Once it has exited, the result says how, or for what cause, and with what last words. */
export function endingOf(child: ChildProcessWithoutNullStreams): (cause?: string) => string {
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (piece: string) => {
    stderr = (stderr + piece).slice(-KEPT_STDERR_CHARS);
  });
  return (cause) => {
    const lastWords = clipped(stderr.replace(STACK_LINES, ""), "end");
    return [cause ?? child.signalCode ?? `exit code ${child.exitCode}`, lastWords].filter(Boolean).join(": ");
  };
}

/** Once it has exited and its output is read. A process that left the group may hold the pipes open for ever. */
export async function drained(child: ChildProcessWithoutNullStreams): Promise<void> {
  const exited = once(child, "exit").then(() => sleep(DRAIN_MS, undefined, { ref: false }));
  await Promise.race([once(child, "close"), exited.then(() => afterReading())]);
}

/** JSON, JSON on lines of its own among some logging, or plain text. */
function readOutput(printed: string): TurnReply {
  const stdout = stripVTControlCharacters(printed);
  if (isObject(tryParse(stdout))) return readReply(stdout);
  const lines = stdout.split("\n");
  const indented = lines.slice(
    lines.findLastIndex((line) => line.trimEnd() === "{"),
    lines.findLastIndex((line) => line.trimEnd() === "}") + 1,
  );
  const candidates = [
    ...lines.filter((line) => line.startsWith("{") && line.includes('"output"')).reverse(),
    indented.join("\n"),
  ];
  const reply = candidates.find((candidate) => fieldOf(tryParse(candidate), "output") !== undefined);
  return reply === undefined ? plainly(stdout) : readReply(reply);
}
