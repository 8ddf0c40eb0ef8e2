// Drives real clients through each fault, and writes docs/clients.md and docs/client-texts.json.
// With --check it only compares.

import { execFile, execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs, promisify } from "node:util";
import { providerAt } from "../support/provider.js";
import { install, program } from "./install.js";
import { modelSection, page, texts } from "./page.js";
import { MODEL_ANSWER, MODEL_ROWS, MODEL_STACKS, modelScript, ROWS, STACKS } from "./plan.js";

const ROOT = join(import.meta.dirname, "../..");
const PATIENCE_S = 8;
/** Longer, since these stacks wait between their tries. */
const MODEL_PATIENCE_S = 15;

/** All that a client inherits: no real key, no proxy and no tracing. */
const CLIENT_ENV = {
  OPENAI_API_KEY: "no-real-key",
  ANTHROPIC_API_KEY: "no-real-key",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  OTEL_SDK_DISABLED: "true",
  PYTHONDONTWRITEBYTECODE: "1",
};

async function startSandbox(...flags) {
  const cwd = mkdtempSync(join(tmpdir(), "toolquake-"));
  const serve = ["serve", "--json", "--port=0", "--control-port=0", "--time-scale=0.05", ...flags];
  const args = [join(ROOT, "dist/cli/main.js"), ...serve, `--contracts=${join(ROOT, "test/mcp/notes")}`];
  const child = spawn(process.execPath, args, { cwd, env: {}, stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => {
    child.kill("SIGKILL");
    rmSync(cwd, { recursive: true, force: true });
  });
  for await (const line of createInterface(child.stdout)) return `${JSON.parse(line).control_url}/api/traces`;
  throw new Error("The sandbox did not start.");
}

async function json(url, body) {
  const headers = { "content-type": "application/json", connection: "close" };
  const response = await fetch(url, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Gives a cell for each row: what the driver printed, with the trace's `calls`. */
async function drive(title, [command, ...args], rows, sound) {
  const traces = [];
  for (const { api, rules, path } of [rows[0], ...rows]) {
    const { trace_id, url } = await json(api, { seed: "clients", rules });
    traces.push({ url: url + path, record: `${api}/${trace_id}` });
  }
  const options = { cwd: import.meta.dirname, env: CLIENT_ENV, maxBuffer: 2 ** 26, timeout: 300_000 };
  const { stdout } = await promisify(execFile)(program(command), [...args, ...traces.map(({ url }) => url)], options);
  const cells = JSON.parse(stdout);
  for (const [row, cell] of cells.entries()) {
    cell.calls = (await json(traces[row + 1].record)).calls;
    // A cell in which the stack broke by itself would say nothing about the fault.
    const fired = cell.calls.flatMap(({ faults }) => faults.filter(({ no_effect }) => !no_effect));
    const { rules } = rows[row];
    const met = rules.every((rule) => fired.some(({ fault }) => fault === rule.fault));
    if (!met || (rules.length === 0 && !cell.text?.includes(sound)))
      throw new Error(`${title} did not get as far as ${rows[row].title}: ${cell.text ?? "it stalled"}`);
  }
  console.error(`${title}: ${cells.length} cells`);
  return cells;
}

function driveTools({ title, file }, plain, strict) {
  const { name, ext } = parse(file);
  const rows = ROWS.map((row) => ({ ...row, api: row.outputSchema ? strict : plain, path: "/mcp" }));
  return drive(title, [ext === ".py" ? "python" : "node", `drive${ext}`, name, PATIENCE_S], rows, "Buy milk");
}

function driveModel({ title, file, provider }, api) {
  const rows = ["", "#stream"].flatMap((path) => MODEL_ROWS.map((row) => ({ ...row, api, path })));
  return drive(title, ["node", "drive-model.js", file, provider, MODEL_PATIENCE_S], rows, MODEL_ANSWER);
}

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
install();
const provider = await providerAt(modelScript);
const [plain, strict] = await Promise.all([
  startSandbox(`--model-upstream=${provider.url}`),
  startSandbox("--mcp-output-schema"),
]);
const cells = await Promise.all(STACKS.map((stack) => driveTools(stack, plain, strict)));
const modelCells = await Promise.all(MODEL_STACKS.map((stack) => driveModel(stack, plain)));
const written = {
  "docs/clients.md": page(cells, PATIENCE_S, modelSection(modelCells, MODEL_PATIENCE_S)),
  "docs/client-texts.json": texts(cells),
};
process.exit(Object.entries(written).filter(([name, text]) => !publish(name, text)).length > 0 ? 1 : 0);

/** Whether the file now holds that text. */
function publish(name, text) {
  const path = join(ROOT, name);
  const formatted = execFileSync(join(ROOT, "node_modules/.bin/biome"), ["format", `--stdin-file-path=${path}`], {
    cwd: ROOT,
    input: text,
    encoding: "utf8",
  });
  if (!check) writeFileSync(path, formatted);

  const published = readFileSync(path, "utf8").split("\n");
  if (published.join("\n") === formatted) {
    console.error(check ? `${name} is up to date.` : `Wrote ${name}.`);
    return true;
  }
  const news = formatted.split("\n").filter((line, index) => line !== published[index]);
  console.error(`${name} is out of date. Run npm run clients. These lines differ:\n${news.join("\n")}`);
  return false;
}
