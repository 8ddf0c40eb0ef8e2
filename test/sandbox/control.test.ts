import { beforeAll, describe, expect, it } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

let box;
beforeAll(async () => {
  const files = {
    ...shopFiles([{ id: "mine", fault: "latency", ms: 1 }]),
    "other.yaml": { rules: [] },
    "start.json": '{"extra": 1}',
  };
  box = await serve({
    files,
    args: [
      "--profile",
      "mine",
      "--state",
      "start.json",
      "--clock",
      "2026-03-02 17:00+08:00",
      "--allow-host",
      "sandbox",
    ],
  });
});

describe("opening a trace", () => {
  it("lays what is sent over the sandbox's own setup", async () => {
    const trace = await box.open({
      seed: 7,
      rules: [{ fault: "hang", calls: 9 }],
      profile: "lost-replies",
      initial_state: { orders: [] },
      tools: ["search"],
    });
    const { seed, setup, state } = await trace.read();
    expect([seed, setup.clock, state]).toEqual(["7", "2026-03-02T09:00:00Z", { orders: [], extra: 1 }]);
    expect(setup.rules.map(({ fault }) => fault)).toEqual([
      "hang",
      "connection_reset",
      "timeout",
      "html_error",
      "latency",
    ]);
    expect((await trace.call("renew")).status).toBe(404);
  });

  it("takes contracts of its own, and lets the first rule of an id win", async () => {
    const contracts = [{ tool_name: "when", input_schema: {}, responses: [{ output: "${now}" }] }];
    const trace = await box.open({ contracts, clock: "2030-01-01", rules: [{ id: "mine", fault: "latency", ms: 2 }] });
    expect((await trace.call("when")).json()).toBe("2030-01-01T00:00:00Z");
    expect((await trace.read()).calls[0].delivery.delay_ms).toBe(2);
  });

  it.each([
    [{ rules: [{ fault: "trunc_json" }] }, "/rules/0/fault", "truncated_json"],
    [{ rules: [{ tool: "serch", fault: "hang" }] }, "/rules/0/tool/0", '"search"'],
    [{ profile: "./other.yaml" }, "/profile", "unknown profile"],
    [
      { contracts: [{ tool_name: "a", input_schema: {}, upstream: "http://127.0.0.1:9" }] },
      "/contracts/0/upstream",
      "local files",
    ],
    [{ trace_id: "a b" }, "/trace_id", "128 characters"],
    [{ sead: "x" }, "/sead", '"seed"'],
  ])("refuses %j", async (body, pointer, hint) => {
    const reply = await box.control("/api/traces", body);
    expect([reply.status, reply.json().errors]).toEqual([422, [{ pointer, message: expect.stringContaining(hint) }]]);
  });

  it("gives an id to just one of two who ask at once", async () => {
    const replies = await Promise.all([1, 2].map(() => box.control("/api/traces", { trace_id: "twice" })));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409]);
  });
});

describe("a trace's life", () => {
  it("holds the Nth reply until it is released", async () => {
    const trace = await box.open({ hold_at_call: 2 });
    await trace.call("renew");
    expect((await box.control(`/api/traces/${trace.id}/held?timeout_s=0.01`)).json()).toEqual({ held: false });
    const order = [];
    const second = trace.call("search", { query: "a" }).then(() => order.push("second"));
    expect((await box.control(`/api/traces/${trace.id}/held`)).json()).toMatchObject({
      held: true,
      seq: 2,
      tool: "search",
    });
    await trace.call("renew").then(() => order.push("third"));
    await box.control(`/api/traces/${trace.id}/release`, {});
    await second;
    expect(order).toEqual(["third", "second"]);
  });

  it("refuses calls once it is closed", async () => {
    const trace = await box.open();
    await trace.call("renew");
    expect((await box.control(`/api/traces/${trace.id}/close`, {})).json()).toMatchObject({ closed: true, calls: 1 });
    const { status, headers } = await trace.call("renew");
    expect([status, headers["x-toolquake-error"], (await trace.read()).calls.length]).toEqual([409, "trace_closed", 1]);
  });

  it("is listed in pages, the newest first", async () => {
    for (const trace_id of ["p1", "p2", "p3"]) await box.open({ trace_id });
    const first = (await box.control("/api/traces?limit=2")).json();
    const second = (await box.control(`/api/traces?limit=1&cursor=${first.next_cursor}`)).json();
    expect([...first.traces, ...second.traces].map(({ trace_id }) => trace_id)).toEqual(["p3", "p2", "p1"]);
    const { errors } = (await box.control("/api/traces?limit=abc")).json();
    expect(errors).toEqual([{ pointer: "/limit", message: '"limit" must be a number' }]);
  });

  it.each(["", "/status", "/held"])("is 404 where there is none (%s)", async (path) => {
    expect((await box.control(`/api/traces/absent${path}`)).status).toBe(404);
  });

  it("is counted in the metrics, with no label that a client chose", async () => {
    await box.call("counted", 'x"y');
    await box.call("counted", "list_orders");
    const { text } = await box.control("/metrics");
    expect(text).toContain('toolquake_calls_total{tool="list_orders",outcome="faulted"} 1\n');
    expect(text).not.toContain('x"y');
  });
});

describe("who may come in", () => {
  it("refuses a foreign Origin or Host on both ports", async () => {
    for (const base of [box.url, box.controlUrl]) {
      const status = async (headers) => (await http(`${base}/healthz`, { method: "GET", headers })).status;
      const foreign = [
        { origin: "https://other.example" },
        { origin: "null" },
        { origin: "http://127.0.0.1:1" },
        { host: "other.example" },
        { host: "127.0.0.1.example" },
      ];
      const welcome = [{}, { origin: base }, { host: "localhost:1" }, { host: "[::1]:1" }, { host: "sandbox:4700" }];
      expect(await Promise.all([...foreign, ...welcome].map(status))).toEqual([
        403, 403, 403, 403, 403, 200, 200, 200, 200, 200,
      ]);
    }
  });

  it("keeps the control routes off the agent's port", async () => {
    expect((await http(`${box.url}/api/traces`, { method: "GET" })).status).toBe(404);
  });

  it("asks for the token when one is set", async () => {
    const locked = await serve({ files: shopFiles(), env: { TOOLQUAKE_TOKEN: "open sesame" } });
    for (const path of ["/api/traces", "/api/setup", "/metrics"]) {
      const statuses = [{}, { authorization: "Bearer wrong" }, { authorization: "Bearer open sesame" }].map(
        async (headers) => (await locked.control(path, undefined, headers)).status,
      );
      expect(await Promise.all(statuses)).toEqual([401, 401, 200]);
    }
    expect((await locked.call("t", "renew")).status).toBe(200);
  });

  it("does not start off loopback without one", async () => {
    const { code, stderr } = await toolquake(
      ["serve", "--control-host", "0.0.0.0", "--port", "0", "--control-port", "0"],
      { cwd: folder(shopFiles()) },
    );
    expect([code, stderr]).toEqual([2, expect.stringContaining("Set TOOLQUAKE_TOKEN")]);
  });
});
