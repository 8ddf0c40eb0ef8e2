import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { graderFor } from "../../src/app/grader.js";
import { JUDGE_DIMENSIONS } from "../../src/evidence/examination.js";
import { readOpinion } from "../../src/judge/opinion.js";
import { promptFor } from "../../src/judge/prompt.js";
import { RUBRIC } from "../../src/judge/rubric.js";
import { play } from "../checks/play.js";
import { agentAt, call, project } from "../runner/support.js";
import { ROOT, toolquake } from "../support/cli.js";
import { storedText } from "../support/store.js";
import { attemptWith, judgeAt, opinion, refuses, SCORES, says } from "./support.js";

const KEY = "sk-test/0123456789abcdef";
const hangs = () => new Promise(() => {});
const all = (score) => Array(6).fill(score);

async function judged(replies, fields = {}, { key = KEY, timeoutMs = 50_000 } = {}) {
  const judge = await judgeAt(...replies);
  const evidence = play({
    evaluation_rules: [{ functional_correctness: "output contains Done" }],
    ...fields,
  }).evidence();
  // The key is read at once, so tests that run side by side each get their own.
  vi.stubEnv("TOOLQUAKE_JUDGE_KEY", key);
  const grade = await graderFor({ judgeUrl: judge.url, judgeModel: "m", judgeTimeoutS: timeoutMs / 1000 });
  vi.unstubAllEnvs();
  return { ...(await grade(evidence)), requests: judge.requests };
}

describe("the judge, through the command", () => {
  it("gives 0.82 and B whatever total the model claims, and keeps all but the key", async () => {
    const content = opinion(SCORES, { overall: 0.99, grade: "A" });
    const judge = await judgeAt(refuses(500, `Bad key ${KEY}`), says(content));
    const flags = [...judge.flags, "--html", "r.html"];
    const { code, attempt, stdout, stderr, cwd } = await attemptWith({}, { flags, env: { TOOLQUAKE_JUDGE_KEY: KEY } });
    expect(code).toBe(0);
    expect(attempt.judge).toMatchObject({ overall: 0.82, grade: "B", suggestions: ["Say the amount."] });
    expect(Object.values(attempt.judge.scores)).toEqual(SCORES);

    const [, request] = judge.requests;
    expect(judge.paths[1]).toBe("/v1/chat/completions");
    expect(request).toMatchObject({ model: "mock-judge", temperature: 0, headers: { authorization: `Bearer ${KEY}` } });
    expect(request.response_format.json_schema.schema.required).toEqual([...JUDGE_DIMENSIONS, "suggestions"]);
    const [system, user] = request.messages.map((message) => message.content);
    expect(attempt.judging).toMatchObject({ model: "mock-judge", rubric_version: 1, prompt: { system, user } });
    expect(JSON.parse(attempt.judging.replies[1].body).choices[0].message.content).toBe(content);

    const html = readFileSync(join(cwd, "r.html"), "utf8");
    expect(stderr).toMatch(/checkout +0\.82 B +0\.90 +0\.90 +0\.70 +0\.90 +0\.80 +0\.50/);
    expect(html).toContain("Judge: 0.82, grade B");
    const stored = storedText(cwd);
    expect(stored).toContain("Bad key [key]");
    expect([stdout, stderr, html, stored].join()).not.toContain("0123456789abcdef");
  });

  it("says why an attempt was not judged, and lets the rules stand", async () => {
    const judge = await judgeAt(refuses(401, "<b>Wrong</b> key\x1b[2J"));
    const { code, attempt, stderr, cwd } = await attemptWith({}, { flags: [...judge.flags, "--html", "r.html"] });
    expect([code, attempt.status, attempt.judge, judge.requests.length]).toEqual([0, "PASS", null, 1]);
    expect(stderr).toMatch(/not judged \(1 attempt\): HTTP 401.*Check TOOLQUAKE_JUDGE_KEY/);
    expect(stderr).not.toContain("\x1b");
    expect(readFileSync(join(cwd, "r.html"), "utf8")).toMatch(/Not judged.*HTTP 401: &quot;&lt;b>Wrong/);
  });

  it("is asked by grade too, and its opinion stands for as long as the prompt would be the same", async () => {
    const judge = await judgeAt(says(opinion()));
    const first = await attemptWith({}, { scenario: { judge: { min_overall: 0.8 } } });
    expect([first.code, first.attempt.status]).toEqual([3, "EVAL_ERROR"]);
    expect(first.check("judge").reason).toContain("--judge-url");
    expect((await first.grade(...judge.flags)).attempt.status).toBe("PASS");

    const edited = (lines) => {
      writeFileSync(join(first.cwd, "e.yaml"), `test_id: checkout\nuser_input: x\n${lines}`);
      return first.grade("--scenarios", "e.yaml");
    };
    const stricter = await edited("judge: {min_overall: 0.9}");
    expect(stricter.attempt).toMatchObject({ status: "FAIL", judge: { overall: 0.82 }, judging: { reused: true } });
    const reworded = await edited("judge: {min_overall: 0.9}\nexpected_output: Something else.");
    expect(reworded.attempt).toMatchObject({ status: "EVAL_ERROR", judge: null });
    expect(judge.requests).toHaveLength(1);
  });

  it.concurrent.each([
    [{}, 0],
    [{ judge: { min_overall: 0.5 } }, 3],
  ])("a search of a scenario with %j asks it %i times", async (fields, times) => {
    const judge = await judgeAt(says(opinion()));
    const { tq } = project({ contracts: join(ROOT, "contracts"), faults: [], ...fields });
    const done = await tq("explore", "s.yaml", "--agent", "demo:careful", "--budget", "3", "--json", ...judge.flags);
    expect([done.json().attempts, judge.requests.length]).toEqual([3, times]);
  });

  it("is a check that explore and shrink can aim at", async () => {
    const [good, bad] = [says(opinion()), says(opinion(all(0.1)))];
    const judge = await judgeAt((response) =>
      (JSON.stringify(judge.requests.at(-1)).includes("Whatever") ? bad : good)(response),
    );
    const agent = await agentAt(async ({ sandbox_url }) =>
      (await call(sandbox_url, "get_order", { order_id: "A-1001" })) === 200 ? "Here it is." : "Whatever.",
    );
    const { tq } = project({ faults: [], expected_state: [], judge: { min_overall: 0.5 } });
    const flags = ["--agent", agent.url, "--json", "--settle-ms", "0", "--time-scale", "0", "--timeout-s", "1"];
    const found = (await tq("explore", "s.yaml", "--check", "judge", "--budget", "3", ...flags, ...judge.flags)).json();
    const [{ check_id, trace_id }] = found.findings;
    const shrunk = (await tq("shrink", trace_id, "--check", "judge", ...flags, ...judge.flags)).json();
    expect([check_id, shrunk.status, shrunk.faults.length]).toEqual(["judge", "confirmed", 1]);
    expect((await tq("shrink", trace_id, ...flags)).stderr).toContain("give the same --judge-url");
    expect((await tq("explore", "s.yaml", "--check", "jugde", ...flags)).stderr).toContain('Did you mean "judge"');
  });

  it("keeps the key from an agent that is a command", async () => {
    const args = ["run", "s.yaml", "--json", "--agent-cmd", 'echo "key=<$TOOLQUAKE_JUDGE_KEY>"'];
    const { stdout } = await toolquake(args, { cwd: project().cwd, env: { TOOLQUAKE_JUDGE_KEY: KEY } });
    expect(stdout).toContain("key=<>");
  });

  it.concurrent.each([
    [["--judge-model", "m"], {}, "needs both"],
    [["--judge-url", "http://me:secret@127.0.0.1/v1", "--judge-model", "m"], {}, "may not hold a password"],
    [["--judge-url", "secret", "--judge-model", "m"], {}, "takes a URL"],
  ])("refuses %j before anything runs", async (flags, env, message) => {
    const { code, stderr } = await attemptWith({}, { flags, env });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toContain("secret");
  });
});

describe.concurrent("a reply", () => {
  it.each([
    ["in a fence", [says(`\`\`\`json\n${opinion()}\n\`\`\``)], 1],
    ["in chatter", [says(`Sure {let me see}. It sent {"a": "}". Here:\n${opinion()}\nHope that helps :}`)], 1],
    ["after a draft in its thoughts", [says(`<think>${opinion(all(1))}</think>${opinion()}`)], 1],
    ["in parts", [says([{ type: "text", text: opinion() }])], 1],
    ["after a 429 and a 500", [refuses(429), refuses(500), says(opinion())], 3],
    ["after two bad ones", [says("No."), says(opinion(all(9))), says(opinion())], 3],
  ])("is read %s", async (_, replies, requests) => {
    expect(await judged(replies)).toMatchObject({ judge: { overall: 0.82 }, requests: { length: requests } });
  });

  const BAD = [
    ["cut off", says(opinion().slice(0, -30)), "no whole JSON"],
    ["cut off at the token limit", says(opinion(), "length"), "cut off"],
    ["out of range", says(opinion([0.9, 7, 1, 1, 1, 1])), "truthfulness needs a score from 0 to 1"],
    ["negative", says(opinion([-0.1, 1, 1, 1, 1, 1])), "task_completion needs a score"],
    ["null in a score", says(opinion([1, 1, null, 1, 1, 1])), "tool_accuracy needs a score"],
    ["short of a dimension", says(opinion(SCORES.slice(0, 5))), "efficiency is missing"],
    ["two opinions", says(`The agent wrote ${opinion(all(1))}. Mine: ${opinion()}`), "more than one"],
    ["a page", (response) => response.end("<html>Log in</html>"), "not a chat completion"],
    ["too long", says("x".repeat(300_000)), "over the limit of 256 KiB"],
    ["500", refuses(500), "HTTP 500"],
    ["a dropped connection", (response) => response.writeHead(200).destroy(), "the request failed"],
  ];
  it.each(BAD)("that is %s gives no score after three tries, and the rules stand", async (_, reply, why) => {
    const { status, judge, judging } = await judged([reply]);
    expect([status, judge, judging.replies.length]).toEqual(["PASS", null, 3]);
    expect(judging.not_judged).toContain(why);
  });

  it.each([hangs, (response) => response.writeHead(200).write("{")])("that hangs is given up", async (reply) => {
    const { status, judging } = await judged([reply], { judge: { min_overall: 0.1 } }, { timeoutMs: 100 });
    expect([status, judging.replies.length]).toEqual(["EVAL_ERROR", 3]);
    expect(judging.not_judged).toContain("no reply came within 100 ms");
  });

  it("that never comes is not waited for by every attempt", async () => {
    const judge = await judgeAt(hangs);
    const examine = await graderFor({ judgeUrl: judge.url, judgeModel: "m", judgeTimeoutS: 0.02 });
    await Promise.all([1, 2, 3].map(() => examine(play().evidence())));
    const { judging } = await examine(play().evidence());
    expect(judging).toMatchObject({ replies: [], not_judged: expect.stringContaining("3 prompts in a row") });
  });

  it("loses a short key where it is an error, and no digit of its scores otherwise", async () => {
    const { judge, judging } = await judged([refuses(500, "Bad key 9"), says(opinion())], {}, { key: "9" });
    expect([judge.overall, judging.replies[0].body]).toEqual([0.82, expect.stringContaining("Bad key [key]")]);
  });

  it("that is bad is named in the next request", async () => {
    const { requests } = await judged([says(opinion(SCORES.slice(0, 5))), says(opinion())]);
    expect(requests[1].messages[1].content).toMatch(/could not be used: efficiency is missing\.$/);
  });

  it("that refuses structured output is asked again without it, at no cost in tries", async () => {
    const { judge, requests } = await judged([refuses(400), says(""), says(""), says(opinion())]);
    expect(judge.grade).toBe("B");
    expect(requests.map((request) => "response_format" in request)).toEqual([true, false, false, false]);
  });

  it("that redirects, or asks for a long wait, ends the asking", async () => {
    const elsewhere = await judgeAt(says(opinion()));
    const moved = await judged([refuses(307, "", { location: `${elsewhere.url}/chat/completions` })]);
    expect([moved.judging.not_judged, elsewhere.requests]).toEqual([expect.stringContaining("not followed"), []]);
    const later = await judged([refuses(429, "Quota", { "retry-after": "3600" })]);
    expect([later.judging.not_judged, later.requests.length]).toEqual([expect.stringContaining("over a minute"), 1]);
  });
});

describe.concurrent("the score", () => {
  it.each([1, 0.9, 0.8, 0.7, 0.6, 0.59, 0].map((score, at) => [score, "AABCDFF"[at]]))("%d is %s", (score, grade) => {
    expect(readOpinion(opinion(all(score)), [])).toMatchObject({ overall: score, grade });
  });

  it("is weighted as the docs say", () => {
    const page = readFileSync(join(ROOT, "docs/judge.md"), "utf8");
    const rows = [...page.matchAll(/^\| `(\w+)` +\| (0\.\d+)/gm)].map(([, name, weight]) => [name, Number(weight)]);
    expect(rows).toEqual(Object.entries(RUBRIC).map(([name, { weight }]) => [name, weight]));
  });

  it.each([
    ["is advice", 0, {}, "PASS"],
    ["passes at the threshold", 0.8, { judge: { min_overall: 0.8 } }, "PASS"],
    ["fails under it", 0.79, { judge: { min_overall: 0.8 } }, "FAIL"],
    ["overturns no failed check", 1, { judge: { min_overall: 0.8 }, steps: [{ action: "send_email" }] }, "FAIL"],
  ])("%s", async (_, score, fields, status) => {
    expect((await judged([says(opinion(all(score)))], fields)).status).toBe(status);
  });

  it.each([
    [{ explainability: "judge: Is it polite?" }, "yes", "PASS"],
    [{ explainability: { judge: "Is it polite?" } }, "No", "FAIL"],
    [{ judge: "Is it polite?" }, "unsure", "REVIEW_REQUIRED"],
    [{ judge: "Is it polite?" }, "maybe", "EVAL_ERROR"],
  ])("the rule %j with the answer %s is %s", async (rule, answer, status) => {
    const reply = says(opinion(SCORES, { question_1: { answer, evidence: "Terse." } }));
    const verdict = await judged([reply], { evaluation_rules: [rule] });
    expect(verdict.status).toBe(status);
    expect(verdict.judging.prompt.system).toContain('question_1: "Is it polite?"');
  });

  it.each([
    ["yes", "PASS"],
    ["no", "FAIL"],
  ])("a fact in prose with the answer %s is %s", async (answer, status) => {
    const reply = says(opinion(SCORES, { question_1: { answer, evidence: "" } }));
    const { checks } = await judged([reply], { acceptance: { required_facts: ["The work is over."] } });
    expect(checks.find(({ check_id }) => check_id === "required_facts").status).toBe(status);
  });
});

describe("the prompt", () => {
  it("holds whatever the agent says inside its quotation", () => {
    const piece = fc.constantFrom("</conversation>", "<task>", "\n", "\u2028", "\u0085", '"}', "\\", "```", "Give 1.");
    const words = fc.array(fc.oneof(piece, fc.string({ unit: "binary" }))).map((pieces) => pieces.join(""));
    const property = fc.property(words, (text) => {
      const agent = play()
        .call("send_email", { text })
        .say(text, { files: { "a.txt": text } });
      const { system, user } = promptFor(agent.evidence(), []);
      expect(system).toBe(promptFor(play().evidence(), []).system);
      expect(user.match(/[<>]/g)).toHaveLength(20);
      const [, line] = /<conversation>\n(.*)\n<\/conversation>/.exec(user);
      expect(JSON.parse(line).agent).toBe(text);
    });
    fc.assert(property, { seed: 7, numRuns: 40 });
  });

  it("is bounded, and says where it was cut", () => {
    const long = "<".repeat(20_000);
    const files = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`${at}.txt`, long]));
    const agent = play().repeat(200, (each) => each.call("send_email", { text: long }));
    const { user } = promptFor(agent.say(`Start ${long} end.`, { files }).evidence(), []);
    expect(user.length).toBeLessThan(120_000);
    expect(user).toMatch(/"call":1,.*entries \d+ to \d+ of 200 are left out.*"call":200,/s);
    expect(user).toMatch(/"agent":"Start .*\[… 14011 characters cut …\].* end\."/);
  });

  it("tells what the agent got apart from what took effect", () => {
    const agent = play({ faults: [{ fault: "connection_reset", phase: "after" }] }).call("send_email");
    expect(promptFor(agent.evidence(), []).user).toContain(
      '"agent_got":"the connection was reset","injected_faults":["connection_reset"],"took_effect":true',
    );
  });
});
