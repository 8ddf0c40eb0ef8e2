import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { attemptWith } from "../judge/support.js";
import { ROOT } from "../support/cli.js";

/** Our own image's base, which has sh and node. */
const [IMAGE] = /\bnode:\d[\w.-]*/.exec(readFileSync(join(ROOT, "docker/Dockerfile"), "utf8"));

const run = (files, scenario = {}, image = IMAGE) =>
  attemptWith({ files }, { scenario, flags: ["--exec-image", image] });

it("runs a program as nobody, with no network, in a folder that it may write to", async () => {
  const script = `
    const { readdirSync, writeFileSync } = require("node:fs");
    writeFileSync("lib/out.txt", "x");
    console.log(JSON.stringify([require("./lib/a.json"), process.getuid(), readdirSync("/sys/class/net").includes("eth0"),
      Object.keys(require("node:os").networkInterfaces())]));`;
  const { code, attempt } = await run({ "main.js": script, "lib/a.json": "7" });
  expect(attempt.execution).toMatchObject({ image: IMAGE, exit_code: 0, stdout: '[7,65534,false,["lo"]]\n' });
  expect(code).toBe(0);
});

it.each([
  ["crashes", { "main.js": "null.x" }, 30, 'exited with code 1: "TypeError'],
  ["fails in the shell", { "run.sh": "echo broken >&2; exit 3" }, 30, 'exited with code 3: "broken"'],
  ["loops for ever", { "main.js": "process.on('SIGTERM', () => {}); for (;;);" }, 1, "still running after 1 s"],
  ["floods its output", { "run.sh": "yes" }, 30, "flooded its output"],
])("catches a script that %s, and leaves no container", async (_, files, timeout_s, reason) => {
  const { code, check, stdout } = await run(files, { checks: { files_run: { timeout_s } } });
  expect(check("files_run")).toMatchObject({ status: "FAIL", reason: expect.stringContaining(reason) });
  expect([code, stdout.length < 30_000]).toEqual([1, true]);
  expect(String(execFileSync("docker", ["ps", "--all", "--format", "{{.Command}}"]))).not.toContain("sleep 120");
});

it("does not blame the agent for an image that has no interpreter", async () => {
  const { code, check } = await run({ "main.py": "print(1)" });
  expect([code, check("files_run").reason]).toEqual([3, expect.stringContaining(`${IMAGE} has no python3`)]);
});

it("does not blame the agent for an image that is not there, and runs its files once one is", async () => {
  const registry = createServer((_, response) => response.writeHead(404).end());
  await once(registry.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => registry.close());
  const first = await run({ "run.sh": "echo hello" }, {}, `127.0.0.1:${registry.address().port}/none:1`);
  expect([first.attempt.status, first.check("files_run").reason]).toEqual([
    "EVAL_ERROR",
    expect.stringContaining("did not start"),
  ]);
  expect((await first.grade("--exec-image", IMAGE)).attempt).toMatchObject({
    status: "PASS",
    execution: { stdout: "hello\n" },
  });
});
