import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const HERE = import.meta.dirname;
const ENVIRONMENT = join(HERE, "node_modules/.conda");
const STAMP = join(ENVIRONMENT, "installed");

export const PYTHON_MCP = "1.28.1";
// Some of the frameworks need a newer Node than toolquake does.
const PROGRAMS = [`mcp=${PYTHON_MCP}`, "python=3.14", "nodejs=24"];

export const program = (name) => join(ENVIRONMENT, "bin", name);

function run(command, ...args) {
  try {
    execFileSync(command, args, { cwd: HERE, stdio: ["ignore", 2, 2] });
  } catch (error) {
    console.error(error.code === "ENOENT" ? `${command} is needed, and is not on the PATH.` : error.message);
    process.exit(2);
  }
}

/** Installs the clients inside this folder, unless the same ones are there. */
export function install() {
  const wanted = createHash("sha256")
    .update(readFileSync(join(HERE, "package-lock.json")))
    .update(PROGRAMS.join())
    .digest("hex");
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === wanted) return;
  run("npm", "ci", "--no-audit", "--no-fund", "--loglevel=error");
  run("micromamba", "create", "-qy", "-p", ENVIRONMENT, "--override-channels", "-c", "conda-forge", ...PROGRAMS);
  writeFileSync(STAMP, wanted);
}

if (process.argv[1] === import.meta.filename) install();
