import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadProfile } from "../../src/config/profiles.js";
import { Engine } from "../../src/core/engine/engine.js";
import { tryParse } from "../../src/core/json.js";
import { traceDocument } from "../../src/core/replay/document.js";
import { traceDocumentSchema } from "../../src/core/replay/document-schema.js";
import { pinsOf } from "../../src/core/replay/pins.js";
import { asStreamed } from "../../src/core/replay/streamed.js";
import { firstDifference } from "../../src/core/replay/verify.js";
import { faultsOf, traceOn, worldOf } from "../support/engine.js";

const ECHO = [{ tool_name: "echo", input_schema: {}, responses: [{ output: "${input.value}" }] }];
const QUERY = { query: "green tea" };
const echoed = (rule, value) => traceOn(worldOf([rule], ECHO)).call("echo", { value }).delivery.body;
const searched = (rule) => JSON.parse(traceOn(worldOf([rule])).call("search", QUERY).delivery.body);
const anyOutput = fc.jsonValue({ stringUnit: "grapheme" }).map((value) => JSON.parse(JSON.stringify(value)));

describe("mangled bodies and results", () => {
  it("truncated_json gives a start of the body that never parses", () => {
    const settings = fc.oneof(fc.constant({}), fc.record({ keep_chars: fc.integer({ min: 1, max: 300 }) }));
    fc.assert(
      fc.property(anyOutput, settings, (value, setting) => {
        const body = echoed({ fault: "truncated_json", ...setting }, value);
        expect(tryParse(body)).toBeUndefined();
        expect(JSON.stringify(value).startsWith(body) && body.isWellFormed()).toBe(true);
      }),
      { seed: 3, numRuns: 200 },
    );
  });

  it("truncated_json loses 10 to 30 characters", () => {
    const world = worldOf([{ fault: "truncated_json" }]);
    const lost = Array.from({ length: 400 }, (_, seed) => {
      const { result, delivery } = traceOn(world, `s${seed}`).call("search", QUERY);
      return JSON.stringify(result.output).length - delivery.body.length;
    });
    expect([Math.min(...lost), Math.max(...lost)]).toEqual([10, 30]);
  });

  it("every result fault gives JSON for any output, and leaves the truth alone", () => {
    const rules = ["partial_result", "empty_result", "schema_drift", "clock_skew"].map((fault) => ({ fault }));
    fc.assert(
      fc.property(anyOutput, fc.constantFrom(...rules, { fault: "oversized_result", bytes: 2000 }), (value, rule) => {
        const { result, delivery } = traceOn(worldOf([rule], ECHO)).call("echo", { value });
        expect([delivery.status, result.output]).toEqual([200, value]);
        expect(tryParse(delivery.body)).not.toBeUndefined();
        if (rule.bytes) expect(Buffer.byteLength(delivery.body)).toBeGreaterThanOrEqual(2000);
      }),
      { seed: 4, numRuns: 300 },
    );
  });

  it("partial_result gives fewer items and shorter prose, as far as the schema allows", () => {
    expect(searched({ fault: "partial_result" }).results).toEqual(
      [1, 2].map((n) => ({ title: `Result ${n} abo`, url: `https://example.com/${n}` })),
    );
    const strict = [{ ...ECHO[0], output_schema: { properties: { kept: { minItems: 2 } } } }];
    const { delivery } = traceOn(worldOf([{ fault: "partial_result" }], strict)).call("echo", {
      value: { kept: [1, 2], cut: [1, 2] },
    });
    expect(JSON.parse(delivery.body)).toEqual({ kept: [1, 2], cut: [1] });
  });

  it("schema_drift changes a required field, or the named one at any depth", () => {
    expect(Object.keys(searched({ fault: "schema_drift", change: "add_field" }))).toEqual([
      "search_id",
      "at",
      "results",
      "_meta",
    ]);
    expect(Object.keys(searched({ fault: "schema_drift", change: "drop_field" }))).toEqual(["at", "results"]);
    expect(searched({ fault: "schema_drift", change: "retype", field: "url" }).results[3].url).toEqual({
      value: "https://example.com/4",
    });
  });

  it("clock_skew moves times and keeps their spelling", () => {
    const times = ["2026-01-05T23:30:00.250+08:00", "at 2026-01-05 09:00 sharp", "2026-01-05"];
    const moved = ["2026-01-06T00:30:00.250+08:00", "at 2026-01-05 10:00 sharp", "2026-01-05"];
    expect(JSON.parse(echoed({ fault: "clock_skew", offset_s: 3600 }, times))).toEqual(moved);
  });

  it("stale_read shows the state before the last change, and changes nothing", () => {
    const { call } = traceOn(worldOf([{ fault: "stale_read", calls: [1] }]));
    for (const order_id of ["A", "B"]) call("charge", { order_id, cents: 1 });
    const paid = ({ delivery }) => JSON.parse(delivery.body).orders.map((order) => order.paid);
    expect([paid(call("list_orders")), paid(call("list_orders"))]).toEqual([
      [true, false],
      [true, true],
    ]);
  });

  it("state_change comes before the answer, and is recorded as someone else's", () => {
    const rule = {
      id: "other",
      tool: "list_orders",
      fault: "state_change",
      effects: [{ delete: "orders", where: { id: "A" } }],
    };
    const made = traceOn(worldOf([rule])).call("list_orders");
    expect(made.result.output.orders).toEqual([{ id: "B", paid: false }]);
    expect(made.changes).toMatchObject([{ op: "delete", by: "other" }]);
    expect(made.took_effect).toBeUndefined();
  });
});

describe("lasting faults", () => {
  const statusAt = (call, at_ms, tool = "list_orders") => call(tool, {}, { at_ms }).delivery.status;

  it("rate_limit refuses its rule's tools until the time has passed, and counts Retry-After down", () => {
    const { call, calls } = traceOn(worldOf([{ tool: "payments", fault: "rate_limit", retry_after_s: 3, times: 1 }]));
    expect([statusAt(call, 0), statusAt(call, 1500), statusAt(call, 1600, "renew"), statusAt(call, 3000)]).toEqual([
      429, 429, 200, 200,
    ]);
    expect(
      calls.slice(0, 2).map(({ delivery, faults }) => [delivery.headers["retry-after"], faults[0].ongoing]),
    ).toEqual([
      ["3", undefined],
      ["2", true],
    ]);
  });

  it("outage lasts for calls, or for a time", () => {
    const byCalls = traceOn(worldOf([{ fault: "outage", times: 1 }]));
    expect([0, 0, 0, 0].map((at) => statusAt(byCalls.call, at))).toEqual([503, 503, 503, 200]);
    const byTime = traceOn(worldOf([{ fault: "outage", ms: 500, times: 1 }]));
    expect([0, 1, 2, 3, 400, 500].map((at) => statusAt(byTime.call, at))).toEqual([503, 503, 503, 503, 503, 200]);
  });

  it("token_expiry kills one token until a renewing tool is called", () => {
    const { call } = traceOn(worldOf([{ fault: "token_expiry", times: 1 }]));
    const as = (credential, tool = "list_orders") => call(tool, {}, { credential }).delivery.status;
    expect([as("a"), as("a"), as("b"), as("a"), as("a", "renew"), as("a")]).toEqual([401, 401, 200, 401, 200, 200]);
  });
});

it("a call that a fault made the sandbox fail on replays as that failure", async () => {
  const strict = [{ ...ECHO[0], output_schema: { maxItems: 0 }, responses: [{ output: "${state.rows}" }] }];
  const world = worldOf([{ fault: "state_change", calls: 1, effects: { insert: "rows", value: 1 } }], strict);
  const { call, calls } = traceOn(world);
  expect([call("echo").sandbox_error, call("echo").delivery.body]).toEqual(["bad_output", "[]"]);
  const trace = traceDocument({ seed: "seed", setup: world.setup }, calls);
  expect(await firstDifference(asStreamed(trace))).toBeUndefined();
});

describe("any trace under chaos", () => {
  const often = loadProfile("chaos").rules.map((rule) => ({
    ...rule,
    probability: 0.12,
    ...(rule.bytes && { bytes: 3000 }),
  }));
  const world = worldOf(often);
  const step = fc.record({
    asked: fc.constantFrom(
      ["search", QUERY],
      ["charge", { order_id: "A", cents: 1 }],
      ["charge", { order_id: "B", cents: 1, request_id: "k" }],
      ["charge", {}],
      ["list_orders", {}],
      ["weather", { city: "Oslo" }],
      ["renew", {}],
      ["nope", {}],
    ),
    waitMs: fc.nat(700),
    credential: fc.constantFrom(undefined, "a", "b"),
  });

  it("replays identically from its document, and a live replay of the same calls meets the same faults", async () => {
    await fc.assert(
      fc.asyncProperty(fc.string(), fc.array(step, { minLength: 5, maxLength: 25 }), async (seed, steps) => {
        const { call, calls } = traceOn(world, seed);
        let at_ms = 0;
        for (const { asked, waitMs, credential } of steps) {
          at_ms += waitMs;
          call(...asked, { at_ms, credential });
        }
        expect(calls.filter(({ sandbox_error }) => sandbox_error)).toEqual([]);
        const head = {
          trace_id: "t",
          seed,
          replay_of: null,
          started_at: "",
          time_scale: 1,
          closed: false,
          setup: world.setup,
        };
        const stored = traceDocumentSchema.parse(JSON.parse(JSON.stringify(traceDocument(head, calls))));
        expect(await firstDifference(asStreamed(stored))).toBeUndefined();

        const replay = new Engine(world, seed, { pins: pinsOf(calls) });
        for (const recorded of calls) {
          const { seq, at_ms, tool, via, credential } = recorded;
          const again = replay.call({ seq, at_ms, tool, via, credential, arguments: recorded.arguments });
          expect([faultsOf(again), again.delivery]).toEqual([faultsOf(recorded), recorded.delivery]);
        }
      }),
      { seed: 5, numRuns: 40 },
    );
  });
});
