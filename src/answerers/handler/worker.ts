// The process that runs JavaScript handlers, one call at a time.
import { AsyncLocalStorage } from "node:async_hooks";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { Worker } from "node:worker_threads";
import { cached } from "../../core/collections.js";
import { State } from "../../core/engine/state.js";
import { orUndefined } from "../../core/errors.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { changesIn, draftOf, plain } from "./draft.js";
import type { HandlerCall, HandlerMessage } from "./messages.js";

type Handler = (input: unknown, call: object) => unknown;

class Failure {
  constructor(readonly failed: HandlerMessage["failed"]) {}
}

const sandbox = new Socket({ fd: 3 });
const say = (message: HandlerMessage): void => void sandbox.write(`${JSON.stringify(message)}\n`);
const handlers = new Map<string, Promise<{ handler: Handler; line: number }>>();
/** Ends the call that is at work. Once that has ended it does nothing, so a late error harms no other call. */
const ending = new AsyncLocalStorage<(error: unknown) => void>();

process.on("uncaughtException", (error) => ending.getStore()?.(error));
const { exit } = process;
process.exit = (code) => {
  throw new Error(`it called process.exit(${code ?? ""})`);
};
// The original refuses a draft.
const clone = structuredClone;
globalThis.structuredClone = (value, options) =>
  orUndefined(() => clone(value, options)) ?? (clone(plain(value)) as never);

// A sandbox that is killed cannot end a handler that hangs, and nor can this thread.
const END_WITH_SANDBOX = `setInterval(() => process.ppid === ${process.ppid} || process.kill(-${process.pid}, "SIGKILL"), 1000)`;
new Worker(END_WITH_SANDBOX, { eval: true }).unref();

async function load({ file, name }: HandlerCall): Promise<{ handler: Handler; line: number }> {
  const module = await import(pathToFileURL(file).href).catch((error) => {
    // Node tells where a module does not parse only when it is asked to check it.
    if (error instanceof SyntaxError)
      error.stack += spawnSync(process.execPath, ["--check", file], { encoding: "utf8" }).stderr;
    throw error;
  });
  const handler = module[name] ?? module.default?.[name];
  if (typeof handler !== "function") throw new Error(`it exports no function "${name}"`);
  const source = readFileSync(file, "utf8");
  return { handler, line: source.slice(0, Math.max(0, source.indexOf(String(handler)))).split("\n").length };
}

async function run(call: HandlerCall, state: JsonObject): Promise<void> {
  const { handler, line } = await cached(handlers, `${call.file}#${call.name}`, () => load(call));
  say({ line });
  const fail = (status: number, message?: string): never => {
    throw new Failure({ status, message });
  };
  const context = { state: draftOf(state), id: call.id, now: call.now, fail };
  const output = await new Promise((resolve, reject) =>
    ending.run(reject, async () => resolve(handler(call.input, context))).catch(reject),
  );
  if (!isObject(context.state)) throw new Error("its state must stay an object");
  say({ output: plain(output) ?? null, changes: changesIn(context.state, state) });
}

function troubleWith(error: unknown, file: string): HandlerMessage {
  if (error instanceof Failure) return error;
  const stack = String((error as Error | undefined)?.stack);
  const [, afterName = ""] = stack.replaceAll(pathToFileURL(file).href, file).split(`${file}:`);
  return {
    error: error instanceof Error ? String(error) : `it threw ${inspect(error)}`,
    line: Number.parseInt(afterName, 10) || undefined,
  };
}

let start = {};
const states: State[] = [];
for await (const text of createInterface(sandbox)) {
  const call: HandlerCall = JSON.parse(text);
  start = call.start ?? start;
  if (call.anew) states[call.slot] = new State(start);
  const state = states[call.slot] as State;
  for (const change of call.changes) state.apply(change);
  await run(call, state.data).catch((error) => say(troubleWith(error, call.file)));
}
exit();
