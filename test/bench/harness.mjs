// What the benchmarks share: servers on one core with the load on another, a scratch folder, and targets.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InvalidArgumentError } from "commander";
import { CALL, quantile } from "./load.mjs";

export const here = (path) => join(import.meta.dirname, path);
export const MAIN = here("../../dist/cli/main.js");
export const scratch = mkdtempSync(join(tmpdir(), "toolquake-bench-"));
export const median = (values) => quantile(values, 0.5);

const MS_IN_TICK = 10;
const pinned = cpus().length > 1 && spawnSync("taskset", ["-apc", "1", String(process.pid)]).status === 0;
export const MACHINE = `Node ${process.versions.node}, ${cpus()[0].model}, ${pinned ? "servers on one core" : "not pinned"}`;

// Reading extra certificates would add the same time to every start, and so flatter our share.
delete process.env.NODE_EXTRA_CA_CERTS;

// So that no benchmark fills the user's cache of checked contracts, or finds it filled.
process.env.XDG_CACHE_HOME = join(scratch, "cache");

const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Starts the command that `commandFor(port)` gives, and waits for its first answer to a call. */
export async function launch(commandFor, path = "/tools/search") {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const [command, ...args] = [...(pinned ? ["taskset", "-c", "0"] : []), ...(await commandFor(String(port)))];
  const started = performance.now();
  const child = spawn(command, args, { cwd: scratch, stdio: "ignore" });
  children.add(child);
  const ended = once(child, "exit").then(() => children.delete(child));
  const headers = { "content-type": "application/json", "x-trace-id": `first-${port}` };
  while (
    !(await fetch(url + path, { method: "POST", headers, body: CALL }).then(
      (reply) => reply.text(),
      () => undefined,
    ))
  ) {
    if (!children.has(child) || performance.now() - started > 120_000)
      throw new Error(`${args.join(" ").replace(/(?<=:\/\/)\S*@/g, "")} did not start`);
    await sleep(2);
  }
  const megabytes = (field) =>
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024;
  return {
    url,
    path,
    pid: child.pid,
    startMs: performance.now() - started,
    cpuMs() {
      const [user, system] = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ").slice(13, 15);
      return (Number(user) + Number(system)) * MS_IN_TICK;
    },
    memoryMb: () => megabytes("VmRSS"),
    peakMb: () => megabytes("VmHWM"),
    signal: (signal) => child.kill(signal),
    stop: (signal = "SIGKILL") => child.kill(signal) && ended,
  };
}

export function toolquake({
  db = "bench.db",
  contracts = here("fixture/contracts"),
  profile = here("fixture/ten-rules.yaml"),
  node = [],
  main = MAIN,
} = {}) {
  const files = ["--contracts", contracts, "--profile", profile, "--db", db];
  return launch((port) => [process.execPath, ...node, main, "serve", ...files, "--port", port, "--control-port", "0"]);
}

/** Prints a figure beside its target. A miss sets the exit code. */
export function report(what, figure, target, met) {
  console.log(`${met ? "met " : "MISS"}  ${what}: ${figure} (target: ${target})`);
  if (!met) process.exitCode = 1;
}

/** Reads a flag's number, for commander. */
export function positive(text) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}
