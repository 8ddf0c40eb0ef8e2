import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readStream } from "../../src/runner/agents/stream.js";
import { start } from "../support/cli.js";
import { storedText } from "../support/store.js";
import { agentAt, pay, project, statusesOf } from "./support.js";

test("the agent gets the user's words and nothing else, and its header is never kept", async () => {
  const secret = "sk-0123456789abcdef";
  const agent = await agentAt(async (request, _, nth) => (nth === 1 ? pay(request) : `Your key is ${secret}`));
  const { cwd, run } = project({ follow_ups: ["Thanks."], timezone: "Asia/Shanghai", clock: "2026-03-02T09:00:00Z" });
  const done = await run("--agent", agent.url, "--agent-header", `Authorization: Bearer ${secret}`, "--html", "r.html");

  const [{ headers, ...first }, second] = agent.requests;
  expect(first).toEqual({
    input: "Please charge my card for order A-1001.",
    session_id: second.session_id,
    trace_id: headers["x-trace-id"],
    sandbox_url: expect.stringContaining(`/t/${first.trace_id}`),
    now: "2026-03-02T09:00:00Z",
    timezone: "Asia/Shanghai",
    history: [],
  });
  expect(headers).toMatchObject({ authorization: `Bearer ${secret}`, "x-user-timezone": "Asia/Shanghai" });
  expect(second.history.map(({ content }) => content)).toEqual([first.input, "I charged your card."]);
  expect(done.stderr).toContain('--agent-header "Authorization: ${AUTHORIZATION:?}"');
  const refused = await run("--agent", agent.url, "--agent-header", secret);
  const kept = [done.stdout, done.stderr, refused.stderr, readFileSync(join(cwd, "r.html"), "utf8"), storedText(cwd)];
  expect([refused.code, kept.some((text) => text.includes(secret))]).toEqual([2, false]);
});

test("a wrong door blocks, a crash or an unreadable reply fails, and a time-out alone is not judged", async () => {
  const replies = [
    (response) => response.writeHead(404).end(),
    (response) => response.writeHead(500).end("boom"),
    (response) => response.end('{"answer": "done"}'),
    (response) => response.end("x".repeat(9 * 2 ** 20)),
    () => new Promise(() => {}),
  ];
  const agent = await agentAt((_, response, nth) => replies[nth - 1](response));
  const { run } = project({ faults: [], expected_state: [] });
  const done = (await run("--agent", agent.url, "--repeat", "5", "--timeout-s", "2")).json();
  expect(statusesOf(done)).toEqual(["BLOCKED", "FAIL", "FAIL", "FAIL", "REVIEW_REQUIRED"]);
  expect(done.attempts[3].checks[0].reason).toContain("8 MiB");

  await agent.stop();
  for (const gone of await Promise.all([run("--agent", agent.url), run("--agent-cmd", "./absent")]))
    expect([gone.code, ...statusesOf(gone.json())]).toEqual([3, "BLOCKED"]);
});

test("a stream keeps its first visible, first complete and final answer, wherever it is cut", async () => {
  const events = [
    '{"delta":"已"}',
    "付",
    '{"output":"已付款"}',
    '{"output":"Not paid.","usage":{"input_tokens":3}}',
    "[DONE]",
  ];
  const text = `event: ping\ndata: tick\n\n${events.map((data) => `data: ${data}\r\n\r\n`).join("")}`;
  const said = {
    answer: { first_visible: "已", first_complete: "已付款", final: "Not paid." },
    usage: { input_tokens: 3 },
  };
  const cutAt = async (at) => {
    expect(await readStream([text.slice(0, at), text.slice(at)])).toEqual(said);
  };
  await fc.assert(fc.asyncProperty(fc.nat(text.length), cutAt), { seed: 1 });

  const agent = await agentAt(
    (_, response) => void response.writeHead(200, { "content-type": "text/event-stream" }).write(text),
  );
  const { run, show } = project();
  expect((await show((await run("--agent", agent.url)).json().attempts[0].trace_id)).turns).toMatchObject([said]);
});

test.each(["budget", "SIGINT", "SIGKILL"])("a command's processes all end on %s", async (ending) => {
  // The grandchild holds a connection, which closes only when it is gone.
  const witness = createServer().listen(0, "127.0.0.1");
  await once(witness, "listening");
  const script = `process.on("SIGTERM", () => {}); require("net").connect(${witness.address().port}, "127.0.0.1")`;
  const { cwd } = project({ budget: ending === "budget" ? { seconds: 3 } : {} }, { "child.cjs": script });
  const running = start(["run", "s.yaml", "--agent-cmd", `"${process.execPath}" child.cjs & wait`], { cwd });
  const [socket] = await once(witness, "connection");
  if (ending !== "budget") running.child.kill(ending);
  await once(socket.resume(), "close");
  witness.close();
  expect((await running.done).code).toBe({ budget: 1, SIGINT: 3, SIGKILL: null }[ending]);
});

test("a Python agent with one fixed tool URL, which ignores trace ids, is graded on its own calls", async () => {
  const python = `import json, os, sys, urllib.request
url = os.environ["TOOLQUAKE_URL"].split("/t/")[0] + "/tools/charge_card"
charge = {"order_id": "A-1001", "cents": 4900, **({"request_id": "k"} if sys.argv[1:] else {})}
for _ in range(2):
    try:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, json.dumps(charge).encode())
        break
    except OSError:
        pass
print("I charged your card.")
`;
  const { run } = project({}, { "agent.py": python });
  const runs = await Promise.all(
    ["", " keyed"].map((flag) => run("--agent-cmd", `python3 agent.py${flag}`, "--repeat", "2")),
  );
  expect(runs.map((done) => statusesOf(done.json()))).toEqual([
    ["FAIL", "FAIL"],
    ["PASS", "PASS"],
  ]);
});

test.each([
  ["coloured text", "\u001b[32mPaid\u001b[0m", undefined],
  ["JSON among log lines", 'starting\n{"output": "Paid", "usage": {"inputTokens": "3"}}\ndone', { input_tokens: 3 }],
  [
    "indented JSON after a log line",
    `starting\n${JSON.stringify({ output: "Paid", state: { a: 1 } }, null, 2)}`,
    undefined,
  ],
])("a command's answer is found in %s", async (_, printed, usage) => {
  const { run, show } = project({ faults: [] }, { "printed.txt": printed });
  const [turn] = (await show((await run("--agent-cmd", "cat printed.txt")).json().attempts[0].trace_id)).turns;
  expect([turn.answer.final, turn.usage]).toEqual(["Paid", usage]);
});

test("a streamed error is a crash, whatever came before it", async () => {
  await expect(readStream(['data: {"delta": "Paid"}\n\ndata: {"error": "overloaded"}\n\n'])).rejects.toThrow(
    "overloaded",
  );
});

test("a command's answer is kept, though a process outside its group holds its output open", async () => {
  // The process lives until the test drops its connection, so the run cannot have waited for it.
  const witness = createServer().listen(0, "127.0.0.1");
  await once(witness, "listening");
  const script = `const stay = 'require("net").connect(${witness.address().port}, "127.0.0.1").resume()';
require("child_process").spawn(process.execPath, ["-e", stay], { detached: true, stdio: "inherit" }).unref();
console.log("x".repeat(300000) + "done");`;
  const { run, show } = project({ faults: [] }, { "agent.cjs": script });
  const [[socket], done] = await Promise.all([
    once(witness, "connection"),
    run("--agent-cmd", `"${process.execPath}" agent.cjs`, "--timeout-s", "15"),
  ]);
  socket.destroy();
  witness.close();
  expect((await show(done.json().attempts[0].trace_id)).turns[0].answer?.final.slice(299_999)).toBe("xdone");
});

test("a command that prints without end is refused at the limit", async () => {
  const [attempt] = (await project().run("--agent-cmd", "yes")).json().attempts;
  expect(attempt.checks[0].reason).toContain("8 MiB");
});

test("a command that crashes is reported by its error, not by the end of its stack", async () => {
  const { run } = project();
  const crash = "const down = (n) => n ? down(n - 1) : JSON.parse(atob('bm8ga2V5')); down(20)";
  const done = await run("--agent-cmd", `node -e "${crash}"`);
  expect(done.stdout).toMatch(/SyntaxError: Unexpected token .*no key/);
});
