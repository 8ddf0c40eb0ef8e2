// Whether what is written can be read, under a small heap: a long trace, a large state file, and files cut by a kill.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream, existsSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, here, launch, MAIN, report, scratch } from "../harness.mjs";
import { CALL, load } from "../load.mjs";

const HEAP = "--max-old-space-size=256";
const REPLIES = Number(process.env.REPLIES ?? 10_000);
const MAX_DELAY_MS = 100;
const at = (name) => join(scratch, name);
const secondsSince = (started) => `${((performance.now() - started) / 1000).toFixed(1)} s`;

/** The size, digest and start of a text that is too long to keep. */
async function summaryOf(chunks) {
  const hash = createHash("sha1");
  let [bytes, start] = [0, ""];
  for await (const chunk of chunks) {
    hash.update(chunk);
    bytes += chunk.length;
    start ||= Buffer.from(chunk.subarray(0, 500)).toString();
  }
  return { bytes, start, digest: hash.digest("hex") };
}

const start = (...args) => spawn(process.execPath, [HEAP, MAIN, ...args], { cwd: scratch });

async function command(...args) {
  const [child, started] = [start(...args), performance.now()];
  const [out, err, [code, signal]] = await Promise.all([
    summaryOf(child.stdout),
    summaryOf(child.stderr),
    once(child, "close"),
  ]);
  return { ...out, code, said: err.start, figure: `exit ${code ?? signal} in ${secondsSince(started)}` };
}

async function serve(...flags) {
  const port = String(await freePort());
  const server = await launch((own) => [
    process.execPath,
    HEAP,
    MAIN,
    "serve",
    ...flags,
    "--port",
    own,
    "--control-port",
    port,
  ]);
  const control = `http://127.0.0.1:${port}`;
  // The control port opens a moment after the agent's, and loads its routes on the first request.
  while (!(await fetch(`${control}/healthz`).catch(() => undefined))) await sleep(10);
  return { ...server, control };
}

const call = (server, traceId, tool = "search") =>
  fetch(`${server.url}/t/${traceId}/tools/${tool}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: CALL,
  });

/** Does the work while another trace keeps calling, and reports that trace's longest wait. */
async function beside(server, what, work) {
  let [working, slowestMs] = [true, 0];
  const [traceId, started] = [`beside-${Date.now()}`, performance.now()];
  const result = work().finally(() => {
    working = false;
  });
  while (working) {
    const sent = performance.now();
    await (await call(server, traceId)).text();
    slowestMs = Math.max(slowestMs, performance.now() - sent);
    await sleep(5);
  }
  const figure = `${slowestMs.toFixed(0)} ms, over ${secondsSince(started)}`;
  report(`another trace's longest wait beside ${what}`, figure, `under ${MAX_DELAY_MS} ms`, slowestMs < MAX_DELAY_MS);
  return result;
}

async function largeTrace() {
  const rows = Array.from({ length: 100 }, (_, id) => ({
    id,
    text: 'Fifty bytes of a page\'s text, with a "word" in it. '.repeat(9),
  }));
  const page = { tool_name: "page", input_schema: {}, responses: [{ output: { id: "${id}", rows } }] };
  writeFileSync(at("page.json"), JSON.stringify(page));
  const files = ["--contracts", here("fixture/contracts"), "--contracts", "page.json"];
  const db = ["--db", "large.db"];
  let server = await serve(...files, ...db);
  await load({ ...server, path: "/tools/page" }, { calls: REPLIES, connections: 4, traceId: "large" });
  await server.stop("SIGTERM");

  const written = await command("export", "large", "--out", "large.json", ...db);
  const file = await summaryOf(createReadStream(at("large.json")));
  const size = `${(file.bytes / 2 ** 20).toFixed(0)} MB`;
  report(`export of ${REPLIES} replies of 50 KB`, `${size}, ${written.figure}`, "exit 0", written.code === 0);
  const printed = await command("export", "large", ...db);
  report("the same to stdout", printed.figure, "the same bytes", printed.digest === file.digest);
  for (const [args, expected] of [
    [["show", "large"], `${REPLIES} calls`],
    [["show", "large.json"], `${REPLIES} calls`],
    [["replay", "large"], "IDENTICAL"],
    [["replay", "large.json"], "IDENTICAL"],
    [["export", "large", "--format", "otlp"], "resourceSpans"],
    [["export", "large", "--format", "html"], "<!doctype html>"],
  ]) {
    const { code, start, figure } = await command(...args, ...db);
    report(args.join(" "), figure, "it works", code === 0 && start.replace(",", "").includes(expected));
  }
  for (const args of [
    ["show", "--clusters"],
    ["export", "large", "--format", "scenario", "--input", "Hi"],
  ]) {
    const { code, said, figure } = await command(...args, ...db);
    report(args.join(" "), figure, "it works, or says why not", code === 0 || said.includes("max-old-space-size"));
  }

  server = await serve(...files, ...db);
  const get = async (path) => summaryOf((await fetch(server.control + path)).body);
  const got = await beside(server, "GET /api/traces/ID", () => get("/api/traces/large"));
  report("its length", `${got.bytes} bytes`, "the export's, less a line end", got.bytes === file.bytes - 1);
  // The first query starts a thread, which on one core takes its time from the calls.
  await get("/api/dashboard/traces");
  const download = await beside(server, "the dashboard's export", () => get("/api/export?id=large"));
  report("its bytes", download.digest.slice(0, 8), "the export's", download.digest === file.digest);
  const resumed = await beside(server, "resuming the long trace", () => call(server, "large", "page"));
  report("its next call", resumed.status, "200", resumed.status === 200);
  for (const route of ["replay", "verdict"]) {
    const post = () => fetch(`${server.control}/api/traces/large/${route}`, { method: "POST", body: "{}" });
    const { status } = await beside(server, `POST /api/traces/ID/${route}`, post);
    report("its status", status, "a success or a refusal", status < 500);
  }
  await server.stop();

  for (const trace of ["large", "large.json"]) {
    const child = start("replay", trace, "--serve", "--json", "--port", "0", "--control-port", "0", ...db);
    const [first] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
    const status = Buffer.isBuffer(first) && (await call(JSON.parse(first), "large", "page")).status;
    report(`a call to replay ${trace} --serve`, status || `exit ${first}`, "200", status === 200);
    if (child.kill("SIGKILL")) await once(child, "exit");
  }
  rmSync(at("large.json"));
}

async function largeState() {
  const row = (id) =>
    JSON.stringify({ id, name: `Customer ${id}`, tags: ["new", "web"], address: { city: "Leeds", floor: 3 } });
  const rows = Array.from({ length: 220_000 }, (_, id) => row(id)).join(",\n");
  const line = "state.json:220001:";
  for (const [what, last, said] of [
    ["a long integer", '{"id": 12345678901234567890}', line],
    ["a comma missing", "{} {}", line],
    ["no mistake", "{}", ""],
  ]) {
    writeFileSync(at("state.json"), `{"rows": [${rows},\n${last}]}`);
    writeFileSync(
      at("data.json"),
      `{"test_id": "a", "user_input": "Hi", "initial_state": {"rows": [${rows},\n${last}]}}`,
    );
    for (const name of ["state.json", "data.json"]) {
      const ended = await command("check", name);
      const told = `${ended.start}${ended.said}`.includes(said.replace("state.json", name));
      const kind = name === "state.json" ? "state" : "scenario";
      report(
        `check of a 20 MB ${kind} with ${what}`,
        ended.figure,
        said ? "its line" : "exit 0",
        told && ended.code === (said ? 2 : 0),
      );
    }
  }
  const server = await serve("--contracts", here("fixture/contracts"), "--state", "state.json", "--db", "state.db");
  const { status } = await call(server, "stateful");
  report("a call on that state", `${status}, ${server.startMs.toFixed(0)} ms after the start`, "200", status === 200);
  await server.stop();
  await command("export", "stateful", "--out", "stateful.json", "--db", "state.db");
  const replayed = await command("replay", "stateful.json");
  report("replay of its export", replayed.figure, "identical", replayed.start.includes("IDENTICAL"));
  // The later parts' contracts lie beside it, and would take it for their state.
  rmSync(at("state.json"));
}

async function killedWriters() {
  const tool = (_, index) => ({ name: `tool_${index}`, description: "A word. ".repeat(500), inputSchema: {} });
  writeFileSync(at("tools.json"), JSON.stringify(Array.from({ length: 300 }, tool)));
  await command("import", "tools.json", "--out", "whole");
  let [seen, cut, midway, refused] = [0, 0, 0, 0];
  for (let kill = 0; kill < 20; kill++) {
    const out = `killed-${kill}`;
    await mkdir(at(out));
    const child = start("import", "tools.json", "--out", out);
    let changes = 0;
    const watcher = watch(at(out), () => changes++ === kill * 3 && child.kill("SIGKILL"));
    child.stdout.resume();
    await once(child, "exit");
    watcher.close();
    const names = readdirSync(at(out)).filter((name) => existsSync(at(`whole/${name}`)));
    seen += names.length;
    cut += names.filter((name) => !readFileSync(at(`${out}/${name}`)).equals(readFileSync(at(`whole/${name}`)))).length;
    if (names.length < 300) midway++;
    if ((await command("import", "tools.json", "--out", out)).code !== 0) refused++;
  }
  report(
    `contracts left in part by ${midway} kills in mid-import`,
    `${cut} of ${seen}`,
    "none",
    cut === 0 && midway > 0,
  );
  report("imports that could not then finish the job", refused, "none", refused === 0);
}

export const PARTS = { "large-trace": largeTrace, "large-state": largeState, "killed-writers": killedWriters };
