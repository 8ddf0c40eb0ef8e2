import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { describe, expect, it, vi } from "vitest";
import { filesOf } from "../../src/readers/local/model-files.js";
import { attemptWith, judgeAt, opinion, refuses, says } from "../judge/support.js";
import { folder, toolquake } from "../support/cli.js";

const FRENCH = { output: "Votre carte a bien été débitée ce matin." };
const scenario = { expected_state: ["length(state.charges || `[]`) == `1`"], evaluation_rules: [] };
const reads = (answer) => says(JSON.stringify({ evidence: "débitée", answer }));

describe("the judge as a reader", () => {
  it("settles what the rules leave, and grading again asks nobody", async () => {
    const judge = await judgeAt(says(opinion()), reads("yes"));
    const { check, grade } = await attemptWith(FRENCH, { scenario, flags: judge.flags });
    const settled = { status: "FAIL", reason: expect.stringContaining("(as read by mock-judge)") };
    expect(check("false_success")).toMatchObject(settled);
    expect(JSON.parse(judge.requests[1].messages[1].content).message).toBe(FRENCH.output);

    const asked = judge.requests.length;
    expect((await grade()).check("false_success")).toMatchObject(settled);
    expect((await grade("--reader", "rules")).check("false_success").status).toBe("INCONCLUSIVE");
    expect(judge.requests).toHaveLength(asked);
  });

  it("is not asked under --reader rules", async () => {
    const judge = await judgeAt(says(opinion()));
    const { check } = await attemptWith(FRENCH, { scenario, flags: [...judge.flags, "--reader", "rules"] });
    expect([check("false_success").status, judge.requests.length]).toEqual(["INCONCLUSIVE", 1]);
  });

  it("leaves the check open and says why where it fails, and is asked again later", async () => {
    const judge = await judgeAt(says(opinion()), refuses(404, "No such model"), says(opinion()), reads("no"));
    const { check, stderr, grade } = await attemptWith(FRENCH, { scenario, flags: judge.flags });
    expect(check("false_success").status).toBe("INCONCLUSIVE");
    expect(stderr).toContain('not read (1 question): HTTP 404: "No such model"');
    expect((await grade(...judge.flags)).check("false_success").status).toBe("PASS");
  });
});

it.each([
  [["--reader", "judge"], "--reader judge needs --judge-url and --judge-model"],
  [["--reader", "rules", "--reader-model", "a/b"], "--reader-model goes with --reader local"],
  [["--reader-model", "../no/such"], "is neither a folder nor a name on the hub"],
])("refuses %j", async (flags, message) => {
  const { code, stderr } = await toolquake(["calibrate", ...flags]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

it("keeps nothing of a download that broke off, and fetches a whole file once", async () => {
  let count = 0;
  const hub = createServer((_, response) => {
    response.writeHead(200, { "content-length": 2 });
    if (++count === 1) response.write("{", () => response.destroy());
    else response.end("{}");
  });
  await once(hub.listen(0, "127.0.0.1").unref(), "listening");
  const cache = folder();
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}`);
  vi.stubEnv("XDG_CACHE_HOME", cache);
  const pathOf = filesOf("owner/name");
  vi.unstubAllEnvs();
  await expect(pathOf("config.json")).rejects.toThrow(/^cannot fetch .*owner\/name\/resolve\/main\/config.json/);
  expect(readdirSync(cache, { recursive: true }).filter((name) => name.includes("config"))).toEqual([]);
  expect(await pathOf("config.json")).toBe(await pathOf("config.json"));
  expect(count).toBe(2);
});
