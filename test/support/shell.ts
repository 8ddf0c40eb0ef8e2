import { execFile } from "node:child_process";
import { ROOT } from "./cli.js";

// What `npm run` and vitest set would steer another npm or test runner.
const OURS = /^(npm_(package|lifecycle)_|npm_config_(local_prefix|prefix)$|VITEST|NODE_ENV$|TOOLQUAKE_)/;
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS.test(name)));

/** Runs a line as a user would type it. It never rejects. */
export function attempt(line, { cwd = ROOT, env = {} } = {}) {
  const options = { cwd, env: { ...inherited, NO_COLOR: "1", ...env }, maxBuffer: 2 ** 26 };
  return new Promise((resolve) =>
    execFile("sh", ["-ec", line], options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr, output: stdout + stderr }),
    ),
  );
}

/** Gives what it printed, and throws that where it fails. */
export async function sh(line, options = {}) {
  const { code, stdout, output } = await attempt(line, options);
  if (code !== 0) throw new Error(`${line}\nexited with ${code}:\n${output}`);
  return stdout.trim();
}
