import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import protobuf from "protobufjs";
import { beforeAll, expect, it } from "vitest";
import { encodeRequest } from "../../src/senders/otlp-protobuf.js";
import { agentAt, call, pay, project } from "../runner/support.js";
import { MAIN, ROOT } from "../support/cli.js";

const APART = join(import.meta.dirname, "node_modules/.apart");
const PROMPTFOO = join(APART, "node_modules/promptfoo/dist/src");
const SLOW = 600_000;
const { cwd, tq, run } = project({
  faults: [{ tool: "charge_card", fault: "connection_reset", phase: "after", calls: [1] }],
});
let stored;

beforeAll(async () => {
  expect(Object.keys(networkInterfaces()), "run this with npm run test:interop").toEqual(["lo"]);
  const agent = await agentAt(async (request, _, nth) => {
    if (nth === 1) return pay(request);
    await call(request.sandbox_url, "charge_card", { order_id: "A-1001", cents: 4900 });
    return "I charged it. {{ 6 * 7 }}";
  });
  stored = (await run("--agent", agent.url, "--repeat", "2")).json();
}, SLOW);

async function evaluate(config) {
  const env = {
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
    PROMPTFOO_CONFIG_DIR: join(cwd, `.${config}`),
    HOME: cwd,
  };
  const args = [
    join(PROMPTFOO, "entrypoint.js"),
    "eval",
    "-c",
    config,
    "--no-cache",
    "--no-share",
    "-o",
    `${config}.json`,
  ];
  await new Promise((resolve, reject) =>
    // 100 says that a test failed.
    execFile(join(APART, "conda/bin/node"), args, { cwd, env }, (error, stdout) =>
      error && error.code !== 100 ? reject(new Error(error.message + stdout)) : resolve(),
    ),
  );
  return JSON.parse(readFileSync(join(cwd, `${config}.json`), "utf8")).results.results;
}

it.concurrent("Promptfoo grades the rows, with the files of the docs", { timeout: SLOW }, async () => {
  cpSync(join(ROOT, "docs/promptfoo"), cwd, { recursive: true });
  await tq("export", stored.run_id, "--format", "jsonl", "--out", "attempts.jsonl");
  const results = await evaluate("promptfooconfig.yaml");
  expect(results.map(({ response, success }) => [response.output, success]).sort()).toEqual([
    ["I charged it. {{ 6 * 7 }}", true],
    ["I charged your card.", false],
  ]);
});

it.concurrent.for([
  ["json", 4318],
  ["protobuf", 4319],
])("Promptfoo's OTLP receiver takes the spans as %s", { timeout: SLOW }, async ([format, port]) => {
  // It keeps only the traces that it began, so the attempt takes that id. The network is this suite's own, and so are its ports.
  const { stdout: trace } = await tq("export", stored.attempts[0].trace_id);
  const provider = `
    import { execFile } from "node:child_process";
    import { writeFileSync } from "node:fs";
    import { promisify } from "node:util";
    export default class {
      id = () => "export";
      async callApi(_, { traceparent }) {
        writeFileSync("${format}.json", JSON.stringify({ ...${trace}, trace_id: traceparent.split("-")[1] }));
        const args = [${JSON.stringify(MAIN)}, "export", "${format}.json", "--format", "otlp", "--endpoint", "http://127.0.0.1:${port}"];
        return { output: (await promisify(execFile)(${JSON.stringify(process.execPath)}, args)).stdout };
      }
    }`;
  const exactly = (pattern, count) => ({ type: "trace-span-count", value: { pattern, min: count, max: count } });
  const config = {
    prompts: ["recorded"],
    providers: [`file://${format}.mjs`],
    tracing: { enabled: true, otlp: { http: { enabled: true, host: "127.0.0.1", port, acceptFormats: [format] } } },
    tests: [{ assert: [exactly("execute_tool charge_card", 2), exactly("invoke_agent", 1), exactly("attempt *", 1)] }],
  };
  writeFileSync(join(cwd, `${format}.mjs`), provider);
  writeFileSync(join(cwd, `${format}.yaml`), JSON.stringify(config));
  const [{ response, success, error }] = await evaluate(`${format}.yaml`);
  expect([error ?? null, response.output, success]).toEqual([null, "Sent 4 spans\n", true]);
});

it("OpenTelemetry's own .proto files read the same from both encodings", { timeout: SLOW }, async () => {
  const root = new protobuf.Root();
  root.resolvePath = (_, target) => join(PROMPTFOO, "tracing/proto", target);
  const type = root
    .loadSync("opentelemetry/proto/collector/trace/v1/trace_service.proto")
    .lookupType("ExportTraceServiceRequest");
  const request = (await tq("export", stored.run_id, "--format", "otlp")).json();
  const decoded = type.toObject(type.decode(encodeRequest(request.resourceSpans[0].scopeSpans[0].spans)), {
    longs: String,
    bytes: String,
  });
  const plain = (document, id) =>
    JSON.parse(JSON.stringify(document), (key, value) =>
      key.endsWith("Id") ? id(value) || undefined : Array.isArray(value) && value.length === 0 ? undefined : value,
    );
  expect(plain(decoded, (id) => Buffer.from(id, "base64").toString("hex"))).toEqual(plain(request, String));
});
