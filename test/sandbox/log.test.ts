import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { serve } from "../support/serve.js";

const files = { "contracts/ping.yaml": { tool_name: "ping", input_schema: {} } };

it("writes calls and notices as JSON lines, to the last one", async () => {
  const first = await serve({ files });
  await first.call("one", "ping");
  await first.stop();
  const second = await serve({ cwd: first.cwd, args: ["--clock", "2030-01-01"] });
  await second.call("one", "ping");
  const { stderr } = await second.stop();

  const time = expect.any(Number);
  expect(stderr.trim().split("\n").map(JSON.parse)).toEqual([
    { level: "warn", time, msg: expect.stringContaining("the files have changed since") },
    { level: "info", time, trace_id: "one", seq: 2, tool: "ping", status: 200, msg: "call" },
  ]);
});

it("goes on serving once the log's reader has left", async () => {
  const sandbox = await serve({ files });
  sandbox.child.stderr.destroy();
  for (let call = 0; call < 4; call++) {
    expect((await sandbox.call("one", "ping")).status).toBe(200);
    await sleep(60);
  }
  expect((await sandbox.stop()).code).toBe(0);
});
