import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, it } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

const RULES = [
  { tool: "charge", fault: "connection_reset", phase: "after", when: "input.order_id == 'B'", times: 1 },
  { tool: "search", fault: "html_error", calls: [2] },
  { tool: "list_orders", fault: "rate_limit", retry_after_s: 1, calls: [1] },
  { tool: "renew", fault: "error", calls: [1] },
  { fault: "latency", min_ms: 1, max_ms: 5 },
];

let box;
let exported;
beforeAll(async () => {
  box = await serve({ files: shopFiles(RULES), args: ["--profile", "mine"] });
  for (const order_id of ["A", "B"]) await box.call("original", "charge", { order_id, cents: 1 });
  for (const query of ["tea", "coffee"]) await box.call("original", "search", { query });
  for (const _try of [1, 2]) await box.call("original", "list_orders");
  await box.call("original", "renew");
  await box.call("original", "charge", "not json");
  exported = (await toolquake(["export", "orig"], { cwd: box.cwd })).stdout;
});

const replayFile = (text, ...args) => toolquake(["replay", "t.json", ...args], { cwd: folder({ "t.json": text }) });
function tampered(edit) {
  const trace = JSON.parse(exported);
  edit(trace);
  return JSON.stringify(trace);
}

describe("replay alone", () => {
  it("is identical from the store, and from an export in an empty folder", async () => {
    expect(JSON.parse(exported).calls[5].faults[0]).toMatchObject({ fault: "rate_limit", ongoing: true });
    expect(await toolquake(["replay", "original"], { cwd: box.cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("IDENTICAL"),
    });
    const { code, json } = await replayFile(`\ufeff${exported.replaceAll("\n", "\r\n")}`, "--json");
    expect([code, json()]).toEqual([0, { trace_id: "original", calls: 8, identical: true, first_difference: null }]);
  });

  it.each([
    [
      "a body",
      (trace) => Object.assign(trace.calls[2].delivery, { body: "{}" }),
      "Call 3 (search) differs at /delivery/body",
    ],
    [
      "an argument",
      (trace) => Object.assign(trace.calls[2].arguments, { query: "milk" }),
      "Call 3 (search) differs at /delivery/body",
    ],
    ["a fault", (trace) => trace.calls[1].faults.shift(), "Call 2 (charge) differs at /delivery"],
    [
      "a true result",
      (trace) => Object.assign(trace.calls[1].result, { status: 201 }),
      "Call 2 (charge) differs at /result/status",
    ],
    ["a time", (trace) => Object.assign(trace.calls[5], { at_ms: 99_000 }), "Call 6 (list_orders)"],
    ["the seed", (trace) => Object.assign(trace, { seed: "other" }), "Call 1 (charge)"],
    ["the calls", (trace) => trace.calls.splice(3, 1), "Call 4 is missing"],
    ["the state", (trace) => trace.state.charges.pop(), "The final state differs at /state/charges/1"],
  ])("reports the first differing call after a change to %s", async (_, edit, report) => {
    expect(await replayFile(tampered(edit))).toMatchObject({ code: 1, stdout: expect.stringContaining(report) });
  });

  it.each([
    [
      "a newer format",
      () => tampered((trace) => Object.assign(trace, { format: 4, calls: "new" })),
      "has format 4, and this toolquake reads up to format 3",
    ],
    ["half a file", () => exported.slice(0, 500), "not a whole JSON document"],
    ["another kind of file", () => '{"name": "x"}', "not a trace document"],
    [
      "an unknown fault",
      () => exported.replaceAll('"html_error"', '"htmll_error"'),
      "at /setup/rules/1/fault: unknown fault",
    ],
  ])("refuses %s", async (_, text, message) => {
    expect(await replayFile(text())).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

describe("a served replay", () => {
  it("pins the faults on a client that rewords, reorders and now waits, and shows the divergence", async () => {
    const replay = await serve({ files: { "t.json": exported }, command: ["replay", "t.json", "--serve"] });
    const status = async (tool, input, id = "") => (await replay.call(id, tool, input)).status ?? "reset";

    expect(await status("search", { query: "coffee" })).toBe(502);
    expect(await status("charge", { order_id: "B", cents: 1, note: "reworded" })).toBe("reset");
    expect(await status("search", { query: "some tea" }, "original")).toBe(200);
    expect(await status("charge", { order_id: "A", cents: 1 })).toBe(200);
    const limited = await replay.call("", "list_orders");
    await sleep(limited.headers["retry-after"] * 1000);
    expect([limited.status, await status("list_orders")]).toEqual([429, 200]);
    expect(await status("search", { query: "milk" })).toBe(200);

    const { json } = await toolquake(["show", replay.replayId, "--json"], { cwd: replay.cwd });
    expect(json().calls.at(-1).faults).toMatchObject([{ fault: "latency" }]);
    expect(json()).toMatchObject({
      replay_of: "original",
      divergence: {
        reworded: [
          { seq: 2, twin_seq: 2 },
          { seq: 3, twin_seq: 3 },
        ],
        new: [{ seq: 7, tool: "search" }],
        missing: [
          { twin_seq: 7, tool: "renew" },
          { twin_seq: 8, tool: "charge" },
        ],
        unfired: [
          { twin_seq: 7, fault: "error" },
          { twin_seq: 7, fault: "latency" },
        ],
      },
    });
    expect((await toolquake(["show", replay.replayId], { cwd: replay.cwd })).stdout).toMatch(
      /never fired +renew +error of recorded call 7/,
    );

    await toolquake(["export", replay.replayId, "--out", "again.json"], { cwd: replay.cwd });
    expect((await replayFile(readFileSync(join(replay.cwd, "again.json")))).code).toBe(0);
  });

  it("can be opened through the control port, and leaves the original alone", async () => {
    const opened = await box.control("/api/traces/original/replay", { bind: "replay-key" });
    const reply = await box.call("", "renew", {}, { headers: { "x-api-key": "replay-key" } });
    expect([opened.status, reply.status, reply.headers["x-trace-id"]]).toEqual([201, 503, opened.json().trace_id]);
    expect(await box.trace("original")).toEqual(JSON.parse(exported));
  });
});
