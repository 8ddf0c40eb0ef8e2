import { execFile } from "node:child_process";
import { ROOT } from "./cli.js";

// What `npm run` and vitest set would steer another npm or test runner.
const OURS = /^(npm_(package|lifecycle)_|npm_config_(local_prefix|prefix)$|VITEST|NODE_ENV$|TOOLQUAKE_)/;
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS.test(name)));

/** Runs a line as a user would type it. It never rejects, and one that outlasts its limit has the code "SIGKILL". */
export function attempt(line, { cwd = ROOT, env = {}, limitMs = 600_000 } = {}) {
  const limits = { maxBuffer: 2 ** 26, timeout: limitMs, killSignal: "SIGKILL" };
  const options = { cwd, env: { ...inherited, NO_COLOR: "1", ...env }, ...limits };
  return new Promise((resolve) =>
    execFile("sh", ["-ec", line], options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr, output: stdout + stderr }),
    ),
  );
}

/** Gives what it printed, and throws that where it fails. */
export async function sh(line, options = {}) {
  const { code, stdout, output } = await attempt(line, options);
  if (code !== 0) throw Object.assign(new Error(`${line}\nexited with ${code}:\n${output}`), { code });
  return stdout.trim();
}

/** On a busy machine npm can stall for good while it unpacks, so an install that does not end gets a second try. */
export async function install(line, options = {}) {
  try {
    await sh(`exec ${line}`, { limitMs: 240_000, ...options });
  } catch (error) {
    if (error.code !== "SIGKILL") throw error;
    console.warn(`This did not end, and is run once more: ${line}`);
    await sh(line, options);
  }
}
