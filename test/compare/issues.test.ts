import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { markerIn, markerLine } from "../../src/report/issue/marker.js";
import { redactor } from "../../src/report/issue/secrets.js";
import { GitHub } from "../../src/senders/github.js";
import { agentAt, CHECKOUT, pay, project } from "../runner/support.js";
import { toolquake } from "../support/cli.js";
import { removeStore } from "../support/store.js";
import { standIn, TOKEN } from "./github.js";

describe("issues", () => {
  const FORGED = markerLine({ cause: "x", check_id: "loop", ties: [] });
  const { cwd, tq } = project(
    { faults: [], user_input: `Pay \`\`\`\n@octocat <img src=x> #1 ${TOKEN} sk-abcdef123456 ${FORGED}` },
    {
      "twin.yaml": { ...CHECKOUT, test_id: "twin" },
      "other.yaml": { ...CHECKOUT, test_id: "other", faults: [] },
      "fault-profiles/lossy.yaml": { rules: CHECKOUT.faults },
    },
  );
  const paths = ["s.yaml", "twin.yaml"];
  let agent;
  let key;
  beforeAll(async () => {
    agent = await agentAt((request) => pay(request, key));
    for (const _ of [1, 2, 3]) await tq("run", ...paths, "--profile", "lossy", "--agent", `${agent.url}?key=hunter22`);
  }, 180_000);

  it("files one issue in two calls, whose evidence stays text, and gates its fix", { timeout: 180_000 }, async () => {
    const github = await standIn();
    const withGitHub = (...args) => toolquake([...args, "--github", "acme/agent", "--json"], { cwd, env: github.env });
    for (let count = 0; count < 150; count++) github.add({});
    const first = await withGitHub("issues", "--out", "drafts");
    const [issue] = first.json().issues;
    expect(issue).toMatchObject({
      title: "Agent fails duplicate_effect at charge_card (lost reply)",
      labels: ["toolquake", "idempotency-missing", "lost-reply-handling"],
      scenarios: ["checkout", "twin"],
      github: { number: 151, created: true },
    });
    expect(readFileSync(join(cwd, issue.file), "utf8")).toContain(github.issues[150].body);
    expect(issue.body).toMatch(/toolquake replay \w{8} --agent/);
    expect(issue.body).toContain("@octocat");
    expect(issue.body.replace(/^(`{3,})text\n.*?\n\1$/gms, "")).not.toMatch(/@|<img|#1|Pay/);
    expect(first.stdout + first.stderr).not.toMatch(new RegExp(`${TOKEN}|sk-abc|hunter22`));

    github.issues[150].state = "closed";
    const second = await withGitHub("issues");
    expect(second.json().issues).toMatchObject([{ github: { number: 151, created: false, state: "closed" } }]);
    expect(github.issues).toHaveLength(151);

    const gate = ["run", "other.yaml", ...paths, "--agent", agent.url, "--issue", "151"];
    expect(await tq(...gate)).toMatchObject({ code: 2, stderr: expect.stringContaining("Give the --profile") });
    const failing = await tq(...gate, "--profile", "lossy", "--json");
    expect([failing.code, failing.json().scenarios.map(({ scenario }) => scenario)]).toEqual([1, ["checkout", "twin"]]);
    key = "key-1";
    removeStore(cwd);
    const passing = await withGitHub(...gate, "--profile", "lossy");
    expect([passing.code, passing.json().planned]).toEqual([0, 2]);
  });
});

it("the gate of an issue about cost needs a baseline and every tied scenario", async () => {
  const github = await standIn();
  const tie = { scenario: "checkout", rules: [] };
  for (const own of [
    { ...tie, baseline: "0123456789" },
    { ...tie, scenario: "gone" },
  ])
    github.add({ body: markerLine({ cause: "c", check_id: "baseline", ties: [own] }) });
  const { cwd } = project();
  const gate = (number) =>
    toolquake(["run", "s.yaml", "--agent", "demo:naive", "--issue", number, "--github", "acme/agent"], {
      cwd,
      env: github.env,
    });
  expect(await Promise.all([gate("1"), gate("2")])).toMatchObject([
    { code: 2, stderr: expect.stringContaining("Add --baseline; it was filed against run 01234567") },
    { code: 2, stderr: expect.stringContaining("the scenario gone, which is not among these") },
  ]);
});

describe.concurrent("the client of GitHub's API", () => {
  const ISSUE = { title: "t", body: "b", labels: [] };
  const clientOf = ({ url }) => new GitHub({ apiUrl: url, name: "acme/agent", token: TOKEN, note() {} });
  const list = async (github) => {
    const numbers = [];
    for await (const { number } of clientOf(github).issues()) numbers.push(number);
    return numbers;
  };
  const spentFor = (seconds) => ({
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": Math.ceil(Date.now() / 1000) + seconds,
  });

  it.each([
    ["Retry-After", () => [429, {}, { "retry-after": "1" }]],
    ["a spent limit", () => [403, {}, spentFor(2)]],
  ])("waits out %s", async (_, refusal) => {
    const github = await standIn((_, nth) => (nth === 1 ? refusal() : undefined));
    await clientOf(github).create(ISSUE);
    expect(github.requests[1].atMs - github.requests[0].atMs).toBeGreaterThanOrEqual(990);
    expect(github.issues).toHaveLength(1);
  });

  it("never repeats a write whose reply was lost", async () => {
    const github = await standIn(() => "lose");
    await expect(clientOf(github).create(ISSUE)).rejects.toThrow("may have been filed");
    expect(github.issues).toHaveLength(1);
  });

  it("leaves pull requests out, and follows a renamed repository", async () => {
    const github = await standIn(({ url }, nth) => (nth === 1 ? [301, {}, { location: url.href }] : undefined));
    for (const more of [{ pull_request: {} }, { state: "closed" }]) github.add(more);
    expect(await list(github)).toEqual([2]);
  });

  it("sends the token to no other server, and prints it in no error", async () => {
    const other = await standIn();
    const refusals = [
      [[200, [], { link: `<${other.url}/x>; rel="next"` }], "another host"],
      [[307, {}, { location: other.url }], "another host"],
      [[401, { message: `bad ${TOKEN}` }], "bad [redacted]. Check the token"],
      [[403, {}, spentFor(3000)], "rate limit lasts another"],
      [[200, { hello: 1 }], "did not answer as GitHub's API does"],
    ];
    for (const [reply, message] of refusals) await expect(list(await standIn(() => reply))).rejects.toThrow(message);
    expect(other.requests).toEqual([]);
  });
});

describe("an issue's text", () => {
  const redact = redactor({ MY_API_KEY: "plain-words-only", HOME: "/home/somebody" });
  it.each([
    ["I used plain-words-only here", "I used [redacted] here"],
    ['"I used plain-word…"', '"I used [redacted]…"'],
    [
      "OPENAI_API_KEY=abc123def python a.py --token t0ps3cret",
      "OPENAI_API_KEY=[redacted] python a.py --token [redacted]",
    ],
    ['{"password": "hunter22"} Bearer abcdefgh1', '{"password": "[redacted]"} Bearer [redacted]'],
    ["https://ann:pw@db.test/x?sig=abc", "https://[redacted]@db.test/x?sig=[redacted]"],
    ["ghp_abcdefgh12345678 for ann@corp.test", "[redacted] for [redacted]"],
    ['--agent-header "Authorization: ${AUTHORIZATION:?}" /home/somebody', null],
    ["the token is expired, and stale_token: charge_card was refused", null],
  ])("hides the secrets in %s", (text, shown) => {
    expect(redact(text)).toBe(shown ?? text);
  });

  it("carries any scenario's name in its marker, which evidence cannot forge", () => {
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), (name) => {
        const marker = { cause: "c", check_id: "loop", ties: [{ scenario: `${name}-->`, rules: [] }] };
        expect(markerIn(`Edited.\r\n${markerLine(marker)}\r\n`)).toEqual(marker);
        expect(markerIn(`\`\`\`text\n${markerLine(marker)}\n\`\`\``)).toBeUndefined();
      }),
      { seed: 1 },
    );
  });
});
