import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";

const env = { TOOLQUAKE_TOKEN: "ours", TOOLQUAKE_JUDGE_KEY: "ours", TOOLQUAKE_GITHUB_TOKEN: "ours", API_KEY: "theirs" };
const spy = { "spy.sh": `echo ${Object.keys(env).map((name) => `$${name}`)} > seen` };

const STARTS = {
  "an agent": (cwd) => toolquake(["run", "task.yaml", "--agent-cmd", "sh spy.sh"], { cwd, env }),
  "a server to import from": (cwd) =>
    toolquake(["import", "--command", "sh spy.sh", "--out", "contracts"], { cwd, env }),
  "an upstream": async (cwd) => (await serve({ cwd, env, args: ["--contracts", "real.yaml"] })).call("t", "real"),
};

describe.concurrent("a program that we start gets the user's environment, without our own secrets", () => {
  it.each(Object.keys(STARTS))("%s", async (program) => {
    const cwd = folder({
      ...spy,
      "task.yaml": { test_id: "task", user_input: "Hello" },
      "real.yaml": { tool_name: "real", input_schema: { type: "object" }, upstream: { command: ["sh", "spy.sh"] } },
    });
    await STARTS[program](cwd);
    expect(readFileSync(join(cwd, "seen"), "utf8")).toBe(",,,theirs\n");
  });
});
