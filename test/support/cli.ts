import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { stringify } from "yaml";
import { inProcess } from "./in-process.js";
import { createDatabase } from "./postgres.js";

export const ROOT = join(import.meta.dirname, "../..");
export const MAIN = join(ROOT, "dist/cli/main.js");

const folders = [];
const children = [];
afterAll(async () => {
  const running = children.filter((child) => child.exitCode === null && child.signalCode === null);
  await Promise.all(running.map((child) => child.kill("SIGKILL") && once(child, "exit")));
  for (const path of folders) rmSync(path, { recursive: true, force: true });
});

/** A scratch folder. A file's content is text or bytes, or a value that is written as YAML. */
export function folder(files = {}) {
  const root = mkdtempSync(join(tmpdir(), "toolquake-"));
  folders.push(root);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : stringify(content),
    );
  }
  return root;
}

export const ON_POSTGRES = "TEST_POSTGRES" in process.env;
const databases = new Map();

/** Under `npm run test:postgres`, the variable that gives this folder a database in the place of its store's file. */
export function storeVariable(cwd) {
  if (!ON_POSTGRES) return {};
  if (!databases.has(cwd))
    databases.set(cwd, createDatabase(process.env.TEST_POSTGRES, `d${randomBytes(8).toString("hex")}`));
  return { TOOLQUAKE_DB: databases.get(cwd) };
}

// Node reads extra certificates at every start, which is a tenth of a second that no test needs.
const INHERITED = { ...process.env, NO_COLOR: "1", NODE_EXTRA_CA_CERTS: undefined };

const endOf = (code, printed) => ({ code, ...printed, json: () => JSON.parse(printed.stdout) });

/** Starts the bundled command as a process. `done` gives its exit code and all that it printed. */
export function start(args, { cwd = folder(), env = {} } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: { ...INHERITED, ...storeVariable(cwd), ...env } });
  children.push(child);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  const done = once(child, "close").then(([code]) => endOf(code, printed));
  return { child, cwd, printed, done };
}

/** Runs the bundled command to its end, as a process. */
export function asProcess(args, options = {}) {
  const { child, done } = start(args, options);
  child.stdin.end();
  return done;
}

/**
 * Runs the command to its end. That is in this process, where commands in different folders take turns, unless it
 * needs variables or a stdin of its own. One that blocks the thread, or runs beside one in another folder, needs `asProcess`.
 */
export async function toolquake(args, { cwd = folder(), env = {} } = {}) {
  if (Object.keys(env).length > 0 || args.includes("--stdio")) return asProcess(args, { cwd, env });
  const { code, ...printed } = await inProcess(args, cwd, storeVariable(cwd));
  return endOf(code, printed);
}
