import { expect, test } from "vitest";
import { folder, start } from "../support/cli.js";
import { cancelling, exported, LISTED, MODERN, NOTES, opening, piped, request, toolCall } from "./support.js";

const withRules = (...rules) => ({ cwd: folder({ "p.yaml": { rules } }) });
const SERVE = ["serve", ...NOTES, "--profile", "p.yaml", "--trace-id", "piped"];

test("all that was asked is answered before it exits, and stdout holds nothing else", async () => {
  const { child, done } = start([...SERVE, "--stdio"], withRules({ fault: "latency", ms: 200 }));
  const [call, ping, odd] = [toolCall("list_notes", {}, MODERN), request("ping"), toolCall("笔记", {}, MODERN)];
  const lines = [`\ufeff${JSON.stringify(call)}`, "", "{", "x".repeat(9 * 2 ** 20), [ping, cancelling({ id: 0 })], odd];
  child.stdin.end(lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n"));
  const { code, stdout } = await done;
  const replies = stdout.trimEnd().split("\n").map(JSON.parse);
  const error = (code, text) => ({ code, message: expect.stringContaining(text) });
  expect([code, replies.length]).toEqual([0, 5]);
  expect(replies).toContainEqual({ jsonrpc: "2.0", error: error(-32700, "not JSON") });
  expect(replies).toContainEqual({ jsonrpc: "2.0", error: error(-32600, "8 MiB") });
  expect(replies).toContainEqual([{ jsonrpc: "2.0", id: ping.id, result: {} }]);
  expect(replies.find(({ id }) => id === odd.id).error).toMatchObject(error(-32602, 'no tool "笔记"'));
  expect(replies.find(({ id }) => id === call.id).result.structuredContent).toEqual(LISTED);
});

test("a cancelled call is never answered, and neither it nor a hang keeps the process", async () => {
  const host = piped(SERVE, withRules({ fault: "latency", ms: 600_000, calls: [1] }, { fault: "hang", calls: [2] }));
  const [slow, hanging, plain] = [1, 2, 3].map(() => toolCall("list_notes"));
  host.write(slow);
  host.write(hanging);
  await host.ask(plain);
  host.write(cancelling(slow));
  host.child.stdin.end();
  const { code, json } = await host.done;
  expect([code, json().id]).toEqual([0, plain.id]);
  expect((await exported("piped", host.cwd)).calls).toHaveLength(3);
});

test("reorder swaps two lines, and the trace replays over stdio", async () => {
  const options = withRules({ fault: "reorder", ms: 600_000, calls: [1] });
  for (const command of [SERVE, ["replay", "piped"]]) {
    const host = piped(command, options);
    const calls = [toolCall("list_notes", { folder: "a" }), toolCall("list_notes", { folder: "b" })];
    const order = [];
    await Promise.all(calls.map((call) => host.ask(call).then((reply) => order.push(reply.json().id))));
    expect(order).toEqual([calls[1].id, calls[0].id]);
    host.child.stdin.end();
    await host.done;
  }
});

test("a host that stops reading ends it cleanly", async () => {
  const host = piped(["serve", ...NOTES]);
  await host.ask(opening());
  host.child.stdout.destroy();
  host.write(request("ping"));
  expect(await host.done).toMatchObject({ code: 0, stderr: expect.not.stringContaining("EPIPE") });
});
