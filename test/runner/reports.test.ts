import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gistOf } from "../../src/report/gist.js";
import { junitReport } from "../../src/report/junit.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { agentAt, call, project } from "./support.js";

const HOSTILE = `"'></pre></title>]]><img src=x onerror=alert(1)><script>alert(1)</script>&x;`;

test("whatever the agent or the scenario says stays text", async () => {
  const agent = await agentAt(async ({ sandbox_url }) => {
    await call(sandbox_url, "get_order", { order_id: HOSTILE });
    await call(sandbox_url, encodeURIComponent(HOSTILE), { [HOSTILE]: 1 });
    return `\x1b[2J\0\ud800\uffff${HOSTILE}`;
  });
  const rules = [{ explainability: "output contains receipt" }];
  const { cwd, tq } = project({ test_id: HOSTILE, description: HOSTILE, user_input: HOSTILE, evaluation_rules: rules });
  const done = await tq(
    "run",
    "s.yaml",
    "--agent",
    agent.url,
    "--seed",
    HOSTILE,
    "--junit",
    "j.xml",
    "--html",
    "r.html",
  );
  expect(done.stdout + done.stderr).not.toContain("\x1b");

  const html = readFileSync(join(cwd, "r.html"), "utf8");
  expect(html).not.toMatch(/<(img|script|link)/);
  expect(html).toContain("&lt;script>alert(1)");
  expect((await tq("export", /^run (\w+):/m.exec(done.stderr)[1], "--format", "html")).stdout).toBe(html);

  const parse =
    "import xml.etree.ElementTree as x; c = x.parse('j.xml').find('.//testcase'); print(c.get('name'), c[0].tag)";
  expect(execFileSync("python3", ["-c", parse], { cwd, encoding: "utf8" })).toBe(`${HOSTILE} failure\n`);
});

test("a frozen run document can still be reported, and today's holds all that it held", async () => {
  const frozen = JSON.parse(readFileSync(join(ROOT, "test/frozen/run-1.json"), "utf8"));
  const xml = await junitReport(frozen, { traceOf: async () => undefined, replayOf: () => undefined });
  expect(xml).toContain('tests="2" failures="2"');

  const args = [
    "run",
    join(ROOT, "docs/starter/scenarios"),
    "--agent",
    "demo:naive",
    "--repeat",
    "2",
    "--seed",
    frozen.seed,
    "--json",
  ];
  const today = (await toolquake(args, { cwd: folder() })).json();
  const paths = (value, at = "") =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([key, child]) => paths(child, `${at}/${Array.isArray(value) ? "*" : key}`))
      : [at];
  expect(paths(today)).toEqual(expect.arrayContaining(paths(frozen)));
  expect(today.attempts.map(({ seed }) => seed)).toEqual(frozen.attempts.map(({ seed }) => seed));
});

test("failures are shown as one only where the same thing is wrong", async () => {
  // The charges differ from attempt to attempt, as do the numbers of the calls and the words.
  const agent = await agentAt(async ({ sandbox_url }, _, nth) => {
    for (let read = 0; read < nth % 3; read++) await call(sandbox_url, "get_order", { order_id: "A-1001" });
    await call(sandbox_url, "charge_card", { order_id: "A-1001", cents: nth <= 3 ? 1 : 2 });
    return `This is answer ${nth}.`;
  });
  const { tq } = project({
    faults: [],
    checks: { false_success: "off" },
    expected_state: ["state.charges[0].cents != `1`", "state.charges[0].cents != `2`"],
    evaluation_rules: [
      { explainability: "output contains receipt" },
      { process_robustness: "never calls charge_card" },
    ],
  });
  const { stdout } = await tq("run", "s.yaml", "--agent", agent.url, "--repeat", "5");
  expect(stdout.match(/!= `\d` is false|the same in \d more/g)).toEqual([
    "!= `1` is false",
    "the same in 2 more",
    "!= `2` is false",
    "the same in 1 more",
  ]);
});

test("an attempt with two false expressions names both, and is not shown as one with only the first", async () => {
  const agent = await agentAt(async ({ sandbox_url }, _, cents) => {
    await call(sandbox_url, "charge_card", { order_id: "A-1001", cents });
    return "Hello.";
  });
  const { tq } = project({
    faults: [],
    expected_state: ["state.charges[0].cents > `5`", "state.charges[0].cents < `2`"],
  });
  const { stdout } = await tq("run", "s.yaml", "--agent", agent.url, "--repeat", "2");
  expect(stdout).toContain("> `5` is false: it found 2, since call 1; state.charges[0].cents < `2` is false");
  expect(stdout).not.toContain("the same in");
});

test.each([
  [true, "a took effect twice (calls 1 and 2)", "a took effect twice (calls 1, 2, 3, 4, 5 and 9 more)"],
  [false, "a took effect twice (calls 1 and 2)", "b took effect twice (calls 1 and 2)"],
  [true, "a was retried after 120 ms", "a was retried after 1.25 s"],
  [false, "the agent used 9 tokens of a budget of 5", "the agent used 9 tool calls of a budget of 5"],
  [true, "the agent crashed (request 9f3c failed)", "the agent crashed (request 07ab failed)"],
  [false, "the agent crashed", "the answer is empty"],
])("it is %s that %j is the same failure as %j", (same, ...reasons) => {
  const [first, second] = reasons.map((reason) => gistOf({ check_id: "c", expected: "", reason }));
  expect(first === second).toBe(same);
});
