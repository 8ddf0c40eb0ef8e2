// A real PostgreSQL server of the tests' and benchmarks' own, on loopback, which asks for a password.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const PASSWORD = "open-sesame";
const NOBODY = 65534;
// PostgreSQL refuses to run as root.
const OWNER = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

let folderOfPrograms;
function run(program, args, options = {}) {
  folderOfPrograms ??= execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();
  const all = { cwd: tmpdir(), stdio: "pipe", encoding: "utf8", ...options };
  return execFileSync(join(folderOfPrograms, program), args, all).trim();
}

export const psql = (url, sql) => run("psql", ["--no-psqlrc", "-qAt", "-c", sql, url]);
export const dump = (url) => run("pg_dump", ["--data-only", url], { maxBuffer: 2 ** 28 });

/** Makes an empty database beside that one, and gives its URL. */
export function createDatabase(url, name) {
  psql(url, `CREATE DATABASE ${name}`);
  return new URL(name, url).href;
}

/** `settings` are the server's own, such as `{fsync: "off"}`. */
export async function startPostgres(settings = {}) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  const home = mkdtempSync(join(tmpdir(), "toolquake-postgres-"));
  const [data, passwordFile] = [join(home, "data"), join(home, "password")];
  writeFileSync(passwordFile, PASSWORD);
  if (OWNER.uid) for (const path of [home, passwordFile]) chownSync(path, NOBODY, NOBODY);
  const access = ["--username=tester", `--pwfile=${passwordFile}`, "--auth=scram-sha-256"];
  run("initdb", ["--no-sync", "--encoding=UTF8", "--locale=C", ...access, data], OWNER);
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: home, ...settings };
  const flags = Object.entries(all).map(([name, value]) => `-c ${name}=${value}`);
  const control = (...args) => run("pg_ctl", ["--wait", "-D", data, "-l", join(home, "log"), ...args], OWNER);

  let running = false;
  const server = {
    url: `postgres://tester:${PASSWORD}@127.0.0.1:${port}/postgres`,
    start() {
      control("-o", flags.join(" "), "start");
      running = true;
    },
    /** As by a power cut: the next start recovers from the log. */
    crash() {
      control("--mode=immediate", "stop");
      running = false;
    },
    remove() {
      if (running) server.crash();
      rmSync(home, { recursive: true, force: true });
    },
  };
  server.start();
  return server;
}

/** For vitest's `globalSetup`. With this variable, `cli.ts` gives each scratch folder a database as its store. */
export async function setup() {
  const server = await startPostgres({ fsync: "off", max_connections: 500 });
  process.env.TEST_POSTGRES = server.url;
  return server.remove;
}
