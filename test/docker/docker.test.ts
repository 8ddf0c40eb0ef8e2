import { once } from "node:events";
import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { blocksIn } from "../support/docs.js";
import { http } from "../support/serve.js";
import { attempt, install, sh } from "../support/shell.js";

const PATIENCE_MS = 900_000;
const NAME = `toolquake-test-${process.pid}`;
const [RUN, , OWN_AGENT_RUN] = blocksIn("docker.md", "sh");
const OWNER = process.getuid() || 1234;
const cleanups = [];

vi.setConfig({ testTimeout: PATIENCE_MS, hookTimeout: PATIENCE_MS });

beforeAll(async () => {
  const { code, output } = await attempt("docker info && docker compose version");
  if (code !== 0)
    throw new Error(`These tests need a Docker engine and Compose, and none answers:\n${output.slice(-400)}`);
  await install(`docker build -f docker/Dockerfile -t ${NAME} .`);
  cleanups.push(() => attempt(`docker rmi ${NAME}`));
});

afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** A user's folder, with the bundled files or the starter's. Its owner is neither root nor, as a rule, the image's user. */
async function project(kind) {
  const cwd = folder();
  if (kind === "starter") await toolquake(["init"], { cwd });
  else await sh(`cp -R contracts scenarios fault-profiles '${cwd}'`);
  chmodSync(cwd, 0o755);
  await sh(`chown -R ${OWNER} .`, { cwd });
  return cwd;
}

function compose(file, name, variables) {
  const env = { COMPOSE_PROJECT_NAME: `${NAME}-${name}`, ...variables };
  cleanups.push(() => attempt(`docker compose -f docker/${file} down --volumes --rmi local`, { env }));
  return env;
}

async function newestRun(cwd) {
  const read = async (...args) =>
    (await toolquake([...args, "--db", "reports/toolquake.db", "--json"], { cwd })).json();
  return read("show", (await read("show")).runs[0].run_id);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

describe.concurrent("the compose run", () => {
  it("exits 0 with careful, and leaves reports that belong to the project's owner", async () => {
    const cwd = await project("bundled");
    const ran = await attempt(RUN, { env: compose("compose.yaml", "careful", { TOOLQUAKE_PROJECT: cwd }) });
    expect(ran.code, ran.output).toBe(0);
    expect(readFileSync(join(cwd, "reports/junit.xml"), "utf8")).toContain("checkout");
    expect(readFileSync(join(cwd, "reports/report.html"), "utf8")).toContain("checkout");
    for (const name of ["", "junit.xml", "report.html", "toolquake.db"])
      expect(statSync(join(cwd, "reports", name)).uid).toBe(OWNER);
    const { counts, planned } = await newestRun(cwd);
    expect(planned).toBeGreaterThanOrEqual(15);
    expect(counts.PASS).toBe(planned);
  });

  it("exits 1 with naive, obeys its variables, and a failure replays on the host", async () => {
    const cwd = await project("bundled");
    const env = compose("compose.yaml", "naive", {
      TOOLQUAKE_PROJECT: cwd,
      TOOLQUAKE_DEMO_AGENT: "naive",
      TOOLQUAKE_SEED: "7",
      TOOLQUAKE_REPEAT: "2",
      TOOLQUAKE_PROFILE: "slow",
      TOOLQUAKE_RUN_FLAGS: "--tag payments",
    });
    writeFileSync(join(cwd, "fault-profiles/slow.yaml"), "[{id: slow, fault: latency, ms: 1}]");
    const ran = await attempt(RUN, { env });
    expect(ran.code, ran.output).toBe(1);
    const run = await newestRun(cwd);
    const failed = run.attempts.find(({ scenario, repeat }) => scenario === "checkout" && repeat === 2);
    expect([run.seed, failed.status]).toEqual(["7", "FAIL"]);
    expect(failed.rules.map(({ rule }) => rule)).toContain("slow");

    const replay = (...args) =>
      toolquake(["replay", failed.trace_id, "--db", "reports/toolquake.db", ...args], { cwd });
    expect((await replay()).code).toBe(0);
    expect(await replay("--agent", "demo:naive")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("duplicate_effect"),
    });
    expect((await replay("--agent", "demo:careful")).code).toBe(0);
  });

  it("takes the user's own image and files, as the docs say", async () => {
    const cwd = await project("starter");
    const image = `${NAME}-agent`;
    const dockerfile = `FROM ${NAME}\nCMD ["demo", "--serve", "naive", "--host", "0.0.0.0"]\n`;
    await sh(`docker build -t ${image} .`, { cwd: folder({ Dockerfile: dockerfile }) });
    cleanups.push(() => attempt(`docker rmi ${image}`));
    writeFileSync(join(cwd, "agent.yaml"), blocksIn("docker.md", "yaml")[0].replace("my-agent", image));
    const env = compose("compose.yaml", "own", { TOOLQUAKE_CONCURRENCY: "1", TOOLQUAKE_RUN_FLAGS: "--bind *" });
    const ran = await attempt(OWN_AGENT_RUN.replace("docker/", `'${ROOT}'/docker/`), { cwd, env });
    expect(ran.code, ran.output).toBe(1);
    expect((await newestRun(cwd)).attempts).toMatchObject([{ scenario: "checkout", status: "FAIL" }]);
  });
});

describe.concurrent("a sandbox in a container", () => {
  it("for staging: wants a token, stays on loopback, is not root, outlives a kill and stops on SIGTERM", async () => {
    const staging = "docker compose -f docker/compose.staging.yaml";
    expect(await attempt(`${staging} config`)).toMatchObject({ stderr: expect.stringContaining("TOOLQUAKE_TOKEN") });
    const [port, controlPort] = [await freePort(), await freePort()];
    const env = compose("compose.staging.yaml", "staging", {
      TOOLQUAKE_TOKEN: "secret",
      TOOLQUAKE_PROJECT: await project("starter"),
      TOOLQUAKE_PORT: String(port),
      TOOLQUAKE_CONTROL_PORT: String(controlPort),
    });
    await sh(`${staging} up --build --wait`, { env });
    const id = await sh(`${staging} ps -q`, { env });
    expect((await sh(`docker port ${id}`)).match(/(?<=-> ).*(?=:)/g)).toEqual(["127.0.0.1", "127.0.0.1"]);
    expect(await sh(`docker exec ${id} id -u`)).toBe("1000");

    const api = `http://127.0.0.1:${controlPort}/api/traces`;
    const headers = { authorization: "Bearer secret" };
    expect((await http(api, { body: {} })).status).toBe(401);
    const rules = [{ fault: "hang", calls: [3] }];
    const { url, trace_id } = (await http(api, { headers, body: { default_rules: false, rules } })).json();
    const charge = (options = {}) =>
      http(`${url}/tools/charge_card`, { body: { order_id: "A-1001", cents: 1 }, ...options });
    const read = async () => (await http(`${api}/${trace_id}`, { method: "GET", headers })).json();
    expect((await charge()).status).toBe(200);

    await sh(`docker kill ${id} && docker wait ${id} && ${staging} up --wait`, { env });
    expect(await sh(`${staging} ps -q`, { env })).toBe(id);
    expect((await charge()).status).toBe(200);
    expect((await read()).state.charges).toHaveLength(2);

    // A container that had to be killed after the grace period exits with 137.
    const hanging = charge({ patienceMs: PATIENCE_MS });
    await vi.waitUntil(async () => (await read()).calls.length === 3, 60_000);
    await sh(`docker stop ${id}`);
    expect(await sh(`docker wait ${id}`)).toBe("0");
    expect((await hanging).status).toBeUndefined();
  });

  it("for a team: wants both secrets, and gives two replicas one database", async () => {
    const config = "docker compose -f docker/compose.team.yaml config --format json";
    expect((await attempt(config, { env: { TOOLQUAKE_TOKEN: "a" } })).stderr).toContain("PGPASSWORD");
    const { services } = JSON.parse(await sh(config, { env: { TOOLQUAKE_TOKEN: "a", PGPASSWORD: "b" } }));
    expect(services.second.environment).toEqual(services.first.environment);
    expect([services.first.environment.PGPASSWORD, services.database.environment.POSTGRES_PASSWORD]).toEqual([
      "b",
      "b",
    ]);
  });

  it("for testcontainers: the docs' test passes with the packed package, which has no source", async () => {
    const above = folder();
    symlinkSync(join(ROOT, "node_modules"), join(above, "node_modules"));
    const cwd = join(above, "app");
    await toolquake(["init", cwd]);
    await sh(`npm pack --ignore-scripts --pack-destination '${cwd}'`);
    await sh("mkdir node_modules && tar -xzf *.tgz && mv package node_modules/toolquake", { cwd });
    writeFileSync(join(cwd, "example.mjs"), blocksIn("docker.md", "ts")[0]);
    expect(await sh("test ! -e node_modules/toolquake/src && node --test-reporter tap example.mjs", { cwd })).toContain(
      "# pass 1",
    );

    const withHandlers = `import { ToolquakeContainer } from "toolquake/testcontainers";
      const container = await new ToolquakeContainer().withContracts("node_modules/toolquake/docs/bike-hire/contracts").start();
      console.log(await (await fetch(container.getUrl() + "/tools/list_bikes", { method: "POST", body: "{}" })).text());
      await container.stop();`;
    writeFileSync(join(cwd, "handlers.mjs"), withHandlers);
    expect(Object.keys(JSON.parse(await sh("node handlers.mjs", { cwd })))).toEqual(["B3", "B4"]);
  });
});
