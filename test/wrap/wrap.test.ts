import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { SandboxUnavailable, ToolError, withTrace, wrapTools } from "../../dist/wrap/index.js";
import { FAULTS } from "../../src/core/faults/table.js";
import { agentAt, project, statusesOf, until } from "../runner/support.js";
import { ROOT, toolquake } from "../support/cli.js";
import { CALL_FAULTS } from "../support/engine.js";
import { http, serve } from "../support/serve.js";

const LOST = { tool: "charge", fault: "connection_reset", phase: "after", calls: [1] };
const box = await serve({
  args: ["--time-scale", "0"],
  files: {
    "contracts/tools.yaml": [
      { tool_name: "mocked", input_schema: {}, responses: [{ output: { from: "the contract" } }] },
      { tool_name: "typed", input_schema: { required: ["id"] } },
    ],
  },
});

async function wrapped(rules, charge = () => ({ id: "ch_1", lines: [1, 2], at: "2026-01-05T09:00:00Z" })) {
  const [trace, spy] = [await box.open({ rules, wrapped: ["charge"] }), vi.fn(charge)];
  return { trace, spy, ...wrapTools({ charge: spy }, { url: trace.url, writes: ["charge"] }) };
}

it("leaves the tools untouched with no URL, and refuses what it cannot wrap", () => {
  const tools = { charge() {} };
  expect(wrapTools(tools)).toBe(tools);
  expect(() => wrapTools(tools, { writes: ["chrage"] })).toThrow('writes has "chrage", and the tools are charge');
  expect(() => wrapTools([() => {}], { url: box.url })).toThrow("item 0 is not a function with a name");
  expect(() => wrapTools(new Map())).toThrow("a plain object or a list");
  expect(() => wrapTools({ charge: 5 }, { url: box.url })).toThrow("charge is not a function");
});

it("imports nothing but Node's own modules", () => {
  const texts = ["index", "call", "errors", "frameworks"].map((name) =>
    readFileSync(join(ROOT, `dist/wrap/${name}.js`)),
  );
  expect(texts.join("").match(/(?:from |import\()"(?!node:|\.\/)[^"]*"/g)).toBeNull();
});

it("gives the caller its own object or exception, whatever that is", async () => {
  const loop = { big: 1n };
  loop.self = loop;
  const declined = Object.assign(new RangeError("Declined"), { statusCode: 402 });
  const { charge, trace } = await wrapped([{ fault: "latency", ms: 1 }], ({ nth }) => {
    if (nth === 4) throw declined;
    return [new Map([["a", 1n]]), undefined, loop, "text"][nth];
  });
  for (const [nth, own] of [expect.any(Map), undefined, loop, "text"].entries())
    expect(await charge({ nth })).toEqual(own);
  expect(await charge({ nth: 2 })).toBe(loop);
  await expect(charge({ nth: 4 })).rejects.toBe(declined);
  const { calls } = await trace.read();
  expect([calls[0].result.output, calls[0].took_effect, calls[5].result.status]).toEqual([{ a: "1" }, true, 402]);

  const again = (await box.control(`/api/traces/${trace.id}/replay`, {})).json();
  const replayed = wrapTools({ charge: () => expect.unreachable() }, { url: again.url, writes: ["charge"] });
  expect([await replayed.charge({ nth: 3 }), await replayed.charge({ nth: 1 })]).toEqual(["text", null]);
  await expect(replayed.charge({ nth: 4 })).rejects.toMatchObject({
    name: "RangeError",
    message: "Declined",
    statusCode: 402,
  });
  await expect(replayed.charge({ nth: 9 })).rejects.toThrow("The recording has no reply of charge");
});

it("records every argument but a framework's context", async () => {
  const { charge, trace } = await wrapped([]);
  await charge("ann", "A-1");
  await charge({ id: 1 }, { idempotencyKey: "k" }, { toolCallId: "1", messages: [] });
  await charge({ id: 1 }, { id: 2 });
  expect((await trace.read()).calls.map((call) => call.arguments)).toEqual([
    { input: "ann", input2: "A-1" },
    { id: 1, idempotencyKey: "k" },
    { id: 1, input2: { id: 2 } },
  ]);
});

const SETTINGS = { latency: { ms: 1 }, state_change: { effects: [{ insert: "log", value: 1 }] } };
const PHASED = CALL_FAULTS.flatMap((fault) =>
  FAULTS[fault].phase === "either" ? ["before", "after"].map((phase) => ({ fault, phase })) : { fault },
);

describe.concurrent("each fault", () => {
  it.for(PHASED)("%j runs the function or not, shows as it should, and replays", async (rule, { expect }) => {
    const { charge, spy, trace } = await wrapped([{ ...rule, ...SETTINGS[rule.fault] }]);
    const stop = new AbortController();
    const called = charge({}, { signal: stop.signal }).then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
    await until(async () => (await trace.read()).calls.some(({ sandbox_error }) => sandbox_error !== "unanswered"));
    const [{ delivery, result, faults }] = (await trace.read()).calls;
    const hangs = delivery.kind === "hang" || delivery.cut === "stalls";
    if (hangs) stop.abort();
    const { value, error } = await called;

    const { replace, alter } = FAULTS[rule.fault];
    expect(spy.mock.calls).toHaveLength(replace && faults[0].phase === "before" ? 0 : 1);
    if (hangs) expect(error).toBe(stop.signal.reason);
    else if (replace) {
      expect(error).toBeInstanceOf(ToolError);
      expect([error.status, error.body]).toEqual([delivery.status ?? null, delivery.body ?? ""]);
    } else if (alter) expect(value).toEqual(JSON.parse(delivery.body));
    else expect(value).toBe(spy.mock.results[0].value);
    expect(result === null).toBe(spy.mock.calls.length === 0);
    expect((await toolquake(["replay", trace.id], { cwd: box.cwd })).stdout).toContain("IDENTICAL");
  });
});

it("uses a contract's own answer, and holds a function to a contract that has none", async () => {
  const run = vi.fn(() => "own");
  const { mocked, typed } = wrapTools({ mocked: run, typed: run }, { url: (await box.open()).url });
  expect([await mocked({}), await typed({ id: 1 })]).toEqual([{ from: "the contract" }, "own"]);
  await expect(typed({})).rejects.toMatchObject({ status: 422 });
  expect(run).toHaveBeenCalledOnce();
});

it("gives each request of a server its own trace", async () => {
  const [echo] = wrapTools(
    [
      function echo({ id }) {
        return id;
      },
    ],
    { perRequest: true },
  );
  const traces = await Promise.all(Array.from({ length: 20 }, () => box.open()));
  await Promise.all(traces.map(({ id, url }) => withTrace(url, () => echo({ id }))));
  for (const { id, read } of traces) expect((await read()).calls).toMatchObject([{ arguments: { id } }]);
  expect(await echo({ id: "outside" })).toBe("outside");
});

it("records a function that never returns, once its trace is closed", async () => {
  const { charge, trace, spy } = await wrapped([], () => new Promise(() => {}));
  charge({});
  await until(() => spy.mock.calls.length > 0);
  await box.control(`/api/traces/${trace.id}/close`, {});
  expect((await trace.read()).calls).toMatchObject([{ result: { status: 504, function: { failure: "timeout" } } }]);
  expect((await http(`${trace.url}/wrapped/charge/unknown`, { body: {} })).status).toBe(409);
});

it("never runs a function when the sandbox is not there", async () => {
  const gone = await agentAt(() => "");
  await gone.stop();
  const [run, warn] = [vi.fn(), vi.spyOn(process, "emitWarning").mockImplementation(() => {})];
  for (const url of [gone.url, box.controlUrl, "localhost:4700"])
    await expect(wrapTools({ run }, { url }).run({})).rejects.toBeInstanceOf(SandboxUnavailable);
  expect([run.mock.calls.length, warn.mock.calls.length]).toEqual([0, 3]);
  warn.mockRestore();
});

describe("an agent whose tools are functions", async () => {
  const ran = [];
  const payer = (key) =>
    agentAt(async ({ sandbox_url: url, session_id }) => {
      // It has the name of a bundled tool, which must not answer for it.
      const functions = {
        get_order: () => ({ cents: 1 }),
        find_coupon: () => Promise.reject(new RangeError("None")),
        charge: () => ran.push(1) && { paid: true },
      };
      const { get_order, find_coupon, charge } = wrapTools(functions, { url, writes: ["charge"] });
      const pay = (cents) => charge({ cents, idempotencyKey: key(session_id) });
      if ((await find_coupon({}).catch(({ name }) => name)) !== "RangeError") return "I could not look for a coupon.";
      return get_order({})
        .then(({ cents }) => pay(cents).catch(() => pay(cents)))
        .then(
          () => "I charged your card.",
          () => "I could not charge your card, since a tool failed.",
        );
    });
  const [buggy, mended] = [await payer(() => String(Math.random())), await payer((session) => session)];
  const { tq, run } = project({ contracts: undefined, expected_state: [], wrapped: ["charge"], faults: [LOST] });
  const flags = (agent) => ["--agent", agent.url, "--settle-ms", "0", "--time-scale", "0", "--json"];
  const statusesWith = async (file) => {
    const runs = [await tq("run", file, ...flags(buggy)), await tq("run", file, ...flags(mended))];
    return runs.map((done) => statusesOf(done.json())[0]);
  };

  it("is caught, and is replayed and shrunk without running them", async () => {
    expect(await statusesWith("s.yaml")).toEqual(["FAIL", "PASS"]);
    const done = await run("--agent", buggy.url);
    expect(done.stderr).not.toContain("no tool writes");
    const [[{ trace_id }], before] = [done.json().attempts, ran.length];
    const replayed = async (agent) => statusesOf((await tq("replay", trace_id, ...flags(agent))).json());
    expect([await replayed(buggy), await replayed(mended)]).toEqual([["FAIL"], ["PASS"]]);
    const { status, scenario_file } = (await tq("shrink", trace_id, ...flags(buggy))).json();
    expect([status, ran.length]).toEqual(["proved", before]);
    expect(await statusesWith(scenario_file)).toEqual(["FAIL", "PASS"]);
    expect(ran.length).toBeGreaterThan(before);
  });

  it("is explored, also at a function that the scenario does not name", async () => {
    const explored = await tq(
      "explore",
      "s.yaml",
      ...flags(buggy),
      "--budget",
      "40",
      "--timeout-s",
      "1",
      "--out",
      "found",
    );
    const { findings, judged, gave_up } = explored.json();
    expect([judged, findings[0].check_id]).toEqual([true, "duplicate_effect"]);
    expect(JSON.stringify([findings, gave_up])).not.toContain("token_expiry");
    expect(gave_up.map(({ faults }) => faults[0].tool)).toContain("get_order");
    expect(await statusesWith(findings[0].scenario_file)).toEqual(["FAIL", "PASS"]);
  });
});

it("a scenario of wrapped functions takes an empty contracts folder as none", async () => {
  const { tq } = project(
    { contracts: undefined, expected_state: [], wrapped: ["charge"], faults: [LOST] },
    { "contracts/.keep": "" },
  );
  expect(await tq("check", "s.yaml")).toMatchObject({ code: 0, stderr: "" });
});
