import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { Engine } from "../../src/core/engine/engine.js";
import { divergenceOf } from "../../src/core/replay/divergence.js";
import { pinsOf } from "../../src/core/replay/pins.js";
import { divergenceLines } from "../../src/report/trace.js";
import { toolquake } from "../support/cli.js";
import { CALL_FAULTS, traceOn, worldOf } from "../support/engine.js";
import { serve } from "../support/serve.js";
import { SHOP, shopFiles } from "../support/shop.js";

const NONE = { reworded: [], new: [], missing: [], unfired: [] };
const BAD = [
  ["charge", "not json"],
  ["nope", {}],
  ["charge", { order_id: "A" }],
];

let box;
beforeAll(async () => {
  box = await serve({ files: shopFiles() });
});

async function replayed(recorded, live, rules = []) {
  const original = await box.open({ rules });
  for (const [tool, input] of recorded) await original.call(tool, input);
  const { trace_id } = (await box.control(`/api/traces/${original.id}/replay`, {})).json();
  for (const [tool, input] of live) await box.call(trace_id, tool, input);
  const { stdout } = await toolquake(["show", trace_id], { cwd: box.cwd });
  return { ...(await box.trace(trace_id)), stdout };
}

/** With no server. A step is a tool, its arguments and perhaps its time. */
function replayedOn(world, recorded, live, edit = (pins) => pins) {
  const original = traceOn(world);
  for (const [tool, input, at_ms = 0] of recorded) original.call(tool, input, { at_ms });
  const pins = edit(pinsOf(original.calls));
  const engine = new Engine(world, "seed", { pins, started_at: "2030-01-01T00:00:00Z" });
  const calls = live.map(([tool, input, at_ms = 0], at) =>
    engine.call({ seq: at + 1, at_ms, tool, arguments: input, via: "http" }),
  );
  return divergenceOf(pins, calls, world.setup);
}

it("pairs bad calls, and counts those that are left out or added", async () => {
  expect((await replayed(BAD, BAD)).divergence).toEqual(NONE);
  const { divergence, stdout } = await replayed(BAD, [["nope", { again: true }], ["other"]]);
  expect(divergence).toEqual({
    ...NONE,
    reworded: [{ seq: 1, twin_seq: 2, tool: "nope" }],
    new: [{ seq: 2, tool: "other" }],
    missing: [1, 3].map((twin_seq) => ({ twin_seq, tool: "charge" })),
  });
  expect(stdout).toMatch(/new +other +call 2\n +missing +charge +recorded call 1/);
});

it("never lets a bad call stand in for a good one's twin", async () => {
  const good = ["charge", { order_id: "A", cents: 1 }];
  const { calls } = await replayed([BAD[2], good], [["charge", { order_id: "A", cents: 2 }]], [{ fault: "error" }]);
  expect(calls).toMatchObject([{ twin_seq: 2, delivery: { status: 503 } }]);
});

it("counts another outcome", () => {
  const world = worldOf([{ fault: "rate_limit", retry_after_s: 1, calls: [1] }]);
  const at = (...times) => times.map((ms) => ["list_orders", {}, ms]);
  const divergence = replayedOn(world, at(0, 1, 2), at(0, 1500, 1600));
  expect(divergence.other_outcome).toEqual(
    [2, 3].map((seq) => ({ seq, twin_seq: seq, tool: "list_orders", recorded: "429", replayed: "200" })),
  );
  expect(divergenceLines(divergence).join("\n")).toMatch(/another outcome +list_orders +call 2.*was 429, is 200/);
});

it("counts another reply, and the one call that moved", async () => {
  const [look, pay, renew] = [["list_orders"], ["charge", { order_id: "A", cents: 1 }], ["nope"]];
  const { divergence, stdout } = await replayed([look, pay, renew], [pay, renew, look]);
  const moved = [{ seq: 3, twin_seq: 1, tool: "list_orders" }];
  expect(divergence).toEqual({ ...NONE, other_reply: moved, reordered: moved });
  expect(stdout).toMatch(/another reply +list_orders.*\n +another order +list_orders/);
});

it("says what the pins of an earlier release leave uncompared", () => {
  const steps = [["renew", {}], BAD[1]];
  const older = (pins) => pins.filter(({ bad }) => !bad).map(({ ending: _, ...pin }) => pin);
  const divergence = replayedOn(worldOf(), steps, steps, older);
  expect(divergence).toEqual({ ...NONE, partial: true });
  expect(divergenceLines(divergence).at(-1)).toContain("not compared");
});

it("finds none where the same calls come again on another day, whatever the faults and the errors' shape", () => {
  const contracts = SHOP.map((contract) => ({ ...contract, error_format: { body: { at: "${retry_at}" } } }));
  const faults = CALL_FAULTS.filter((name) => !["latency", "state_change", "oversized_result"].includes(name));
  const step = fc.constantFrom(
    ["search", { query: "tea" }],
    ["charge", { order_id: "A", cents: 1 }],
    ["list_orders", {}],
    ...BAD,
  );
  const property = fc.property(fc.constantFrom(...faults), fc.array(step), (fault, steps) => {
    expect(replayedOn(worldOf([{ fault, probability: 0.5 }], contracts), steps, steps)).toEqual(NONE);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
