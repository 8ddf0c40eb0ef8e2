import { type ChildProcess, spawn } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { LRUCache } from "lru-cache";
import type { StateSoFar } from "../../core/engine/state.js";
import { messageOf, orUndefined } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import { withoutOwnSecrets } from "../../core/secrets.js";
import type { Change } from "../../core/trace.js";
import type { HandlerCall, HandlerMessage } from "./messages.js";

export type HandlerLanguage = "python" | "javascript";

const SLOTS = 32;

/** By the package's own name, since this file is also part of the command's bundle, which lies elsewhere. */
const WORKERS = new URL(
  "dist/answerers/handler/",
  pathToFileURL(createRequire(import.meta.url).resolve("toolquake/package.json")),
);

function commandFor(language: HandlerLanguage): [string, ...string[]] {
  const worker = (name: string): string => fileURLToPath(new URL(name, WORKERS));
  return language === "python"
    ? [process.env.TOOLQUAKE_PYTHON || "python3", "-u", "-B", worker("worker.py")]
    : [process.execPath, worker("worker.js")];
}

/** One process that runs handlers, a call at a time. What they print goes to our stderr. */
export class HandlerProcess {
  ended = false;
  /** The starting state that it holds. */
  start?: JsonObject;
  /** For each trace that it holds, how many of the changes it has. */
  readonly traces = new LRUCache<Change[], { slot: number; count: number }>({ max: SLOTS });
  private readonly child: ChildProcess;
  private readonly pipe: Socket;
  private hear?: (message: HandlerMessage) => void;

  constructor(language: HandlerLanguage) {
    const [command, ...args] = commandFor(language);
    this.child = spawn(command, args, {
      env: withoutOwnSecrets(process.env),
      stdio: ["ignore", 2, 2, "pipe"],
      detached: true,
    });
    this.pipe = this.child.stdio[3] as Socket;
    createInterface(this.pipe)
      .on("line", (line) => this.hear?.(JSON.parse(line)))
      .on("error", () => {});
    // The timer of a call keeps the sandbox alive, and an idle process ends when its pipe does.
    this.child.unref();
    this.pipe.unref();
    this.child.on("exit", (code, signal) => this.end(`its process ended with ${signal ?? `exit code ${code}`}`));
    this.child.on("error", (error) =>
      this.end(`${command} did not start (${messageOf(error)}). Install it, or set TOOLQUAKE_PYTHON`),
    );
  }

  /** It never rejects: what goes wrong is in `error`, with the best `line` that is known. */
  call(
    call: Omit<HandlerCall, "slot" | "anew" | "changes">,
    state: StateSoFar,
    limitMs: number,
  ): Promise<HandlerMessage> {
    const start = this.start === state.start ? undefined : state.start;
    if (start) this.traces.clear();
    const held = this.traces.get(state.changes);
    const slot = held?.slot ?? (this.traces.size < SLOTS ? this.traces.size : this.traces.pop()?.slot) ?? 0;
    const changes = state.changes.slice(held?.count);
    this.start = state.start;
    this.traces.set(state.changes, { slot, count: state.changes.length });
    this.pipe.write(`${JSON.stringify({ ...call, start, slot, anew: !held, changes })}\n`);

    const timer = setTimeout(() => this.end(`it did not return in ${limitMs / 1000} s`), limitMs);
    return new Promise((resolve) => {
      let line: number | undefined;
      this.hear = (message) => {
        line = message.line ?? line;
        if (!("output" in message || "failed" in message || "error" in message)) return;
        clearTimeout(timer);
        this.hear = undefined;
        resolve({ ...message, line });
      };
    });
  }

  end(why = "the sandbox stopped"): void {
    // Its whole group, with whatever a handler started.
    if (!this.ended) orUndefined(() => process.kill(-(this.child.pid as number), "SIGKILL"));
    this.ended = true;
    this.pipe.destroy();
    this.hear?.({ error: why });
  }
}
